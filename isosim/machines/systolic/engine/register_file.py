"""The ports of the systolic core's register file, with the rules that they enforce."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from isosim.errors import HazardError
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.simulator.reference import Registers, Wire


class PortUse(NamedTuple):
    """A read port by its position in `READ_PORTS`, or a write port, and the register it names."""

    port: int
    register: int


class RegisterFile:
    """Reads take `read_latency` cycles, and writes one."""

    def __init__(self, machine: SystolicMachine, registers: Registers) -> None:
        self._machine, self._registers = machine, registers
        self._ports = [Wire[int]() for _ in range(machine.wiring.read_ports)]
        self._open: deque[tuple[int, PortUse]] = deque()
        """The reads that a write can still reach by forwarding, each with the cycle it is due."""

    def check(self, cycle: int, reads: Sequence[PortUse], writes: Sequence[PortUse]) -> None:
        """Whether the ports can do all this in one cycle."""
        machine, written = self._machine, [write.register for write in writes]
        if reads and writes and machine.wiring.is_shared:
            raise HazardError("port clash", cycle, "a read needs both ports, and one is writing")
        for _, register in reads:
            if register in written and not machine.forwarding:
                raise HazardError("port clash", cycle, f"register {register} is read and written")
        for register in written:
            if written.count(register) > 1:
                raise HazardError("port clash", cycle, f"two ports write register {register}")
        if machine.register_banks > 1:
            for copy in (0, 1):
                on_copy = {register for port, register in reads if port % 2 == copy}
                self._check_banks(cycle, sorted(on_copy), "read")
            self._check_banks(cycle, written, "written")

    def _check_banks(self, cycle: int, registers: Sequence[int], action: str) -> None:
        banks = [register % self._machine.register_banks for register in registers]
        if crowded := [bank for bank in banks if banks.count(bank) > 1]:
            raise HazardError("bank clash", cycle, f"bank {min(crowded)} is {action} twice")

    def read(self, cycle: int, use: PortUse) -> None:
        """Starts a read. Its value is the register's now, or with forwarding when it is due."""
        due = cycle + self._machine.read_latency
        if self._machine.forwarding:
            self._open.append((due, use))
        else:
            self._ports[use.port].drive(due, self._registers.read(cycle, use.register))

    def settle(self, cycle: int) -> None:
        """Gives each read that is due its value. It comes before all else in the cycle."""
        while self._open and self._open[0][0] <= cycle:
            due, use = self._open.popleft()
            self._ports[use.port].drive(due, self._registers.read(due, use.register))

    def operands(self, ways: Sequence[tuple[int, int]], cycle: int) -> list[int]:
        """What a unit finds at its inputs. Each way is a port, and a wait of so many cycles."""
        sampled = [self._ports[port].sample(cycle - wait) for port, wait in ways]
        arrived = [value for value in sampled if value is not None]
        if len(arrived) < len(ways):
            raise HazardError("early read", cycle, "the register file has no operands ready")
        return arrived

    def drain(self, cycle: int) -> bool:
        """Forgets every read, and tells whether all had arrived by `cycle`."""
        arrived = [port.drain(cycle) for port in self._ports]
        return all(arrived) and not self._open
