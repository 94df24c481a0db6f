"""The ports of the systolic core's register file, with the rules that they enforce."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from isosim.errors import HazardError
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.simulator.reference import Registers, Wire


class PortUse(NamedTuple):
    """A read port by its position in `READ_PORTS`, or a write port, and the word it names."""

    port: int
    word: int


class RegisterFile:
    """Reads take `read_latency` cycles, and writes one. Each moves a word of `parts` registers."""

    def __init__(self, machine: SystolicMachine, registers: Registers) -> None:
        self._machine, self._registers = machine, registers
        self._parts = machine.arithmetic.parts
        self._ports = [Wire[list[int]]() for _ in range(machine.wiring.read_ports)]
        self._open: deque[tuple[int, PortUse]] = deque()
        """The reads that a write can still reach by forwarding, each with the cycle it is due."""

    def check(self, cycle: int, reads: Sequence[PortUse], writes: Sequence[PortUse]) -> None:
        """Whether the ports can do all this in one cycle."""
        machine, written = self._machine, [write.word for write in writes]
        if reads and writes and machine.wiring.is_shared:
            raise HazardError("port clash", cycle, "a read needs both ports, and one is writing")
        for _, word in reads:
            if word in written and not machine.forwarding:
                detail = f"register {word * self._parts} is read and written"
                raise HazardError("port clash", cycle, detail)
        for word in written:
            if written.count(word) > 1:
                detail = f"two ports write register {word * self._parts}"
                raise HazardError("port clash", cycle, detail)
        if machine.register_banks > 1:
            for copy in (0, 1):
                on_copy = {word for port, word in reads if port % 2 == copy}
                self._check_banks(cycle, sorted(on_copy), "read")
            self._check_banks(cycle, written, "written")

    def _check_banks(self, cycle: int, words: Sequence[int], action: str) -> None:
        banks = [word % self._machine.register_banks for word in words]
        if crowded := [bank for bank in banks if banks.count(bank) > 1]:
            raise HazardError("bank clash", cycle, f"bank {min(crowded)} is {action} twice")

    def read(self, cycle: int, use: PortUse) -> None:
        """Starts a read. Its value is the register's now, or with forwarding when it is due."""
        due = cycle + self._machine.read_latency
        if self._machine.forwarding:
            self._open.append((due, use))
        else:
            self._ports[use.port].drive(due, self._word(cycle, use.word))

    def write(self, cycle: int, word: int, values: Sequence[int]) -> None:
        """Writes each of the word's registers, the real part first."""
        for register, value in enumerate(values, start=word * self._parts):
            self._registers.write(cycle, register, value)

    def settle(self, cycle: int) -> None:
        """Gives each read that is due its value. It comes before all else in the cycle."""
        while self._open and self._open[0][0] <= cycle:
            due, use = self._open.popleft()
            self._ports[use.port].drive(due, self._word(due, use.word))

    def _word(self, cycle: int, word: int) -> list[int]:
        first = word * self._parts
        return [self._registers.read(cycle, first + part) for part in range(self._parts)]

    def operands(self, ways: Sequence[tuple[int, int]], cycle: int) -> list[int]:
        """The registers at a unit's inputs. Each way is a port, and a wait of so many cycles."""
        sampled = [self._ports[port].sample(cycle - wait) for port, wait in ways]
        arrived = [word for word in sampled if word is not None]
        if len(arrived) < len(ways):
            raise HazardError("early read", cycle, "the register file has no operands ready")
        return [value for word in arrived for value in word]

    def drain(self, cycle: int) -> bool:
        """Forgets every read, and tells whether all had arrived by `cycle`."""
        arrived = [port.drain(cycle) for port in self._ports]
        return all(arrived) and not self._open
