"""The arithmetic units of the systolic core, with the rules that they enforce."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import gmpy2

from isosim.errors import HazardError
from isosim.machines.systolic.model.encoding import REDUCTIONS, AdderOp, TesterOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.inverter.unit import Inverter
from isosim.simulator.reference import Wire

Operands: TypeAlias = Callable[[int], tuple[int, int]]
"""What is on a unit's bus in a cycle."""


class _Pass(NamedTuple):
    """What leaves the adder's pipeline, and the operation that made it."""

    op: int
    value: int


class Adder:
    """An addition makes two passes: for the sum, and for its reduction modulo 2p.

    One adder makes both, each at the program's word. With two, the second follows the first.
    """

    def __init__(self, machine: SystolicMachine, is_pair: bool, operands: Operands) -> None:
        self.output = Wire[_Pass]()
        self._operands = operands
        self._stages = machine.adder_stages
        self._paired = is_pair
        self._modulus, self._bound = machine.modulus, 2 * machine.modulus

    def act(self, cycle: int, op: int, test: int = TesterOp.NONE) -> None:
        """Starts a pass. Its result is on `output` after the pipeline's stages, for one cycle."""
        due = cycle + self._stages
        if test and (op != AdderOp.ADD or test not in (TesterOp.IF_ZERO, TesterOp.IF_ODD)):
            raise HazardError("bad instruction", cycle, f"test {test} cannot start")
        match op:
            case AdderOp.ADD | AdderOp.SUBTRACT:
                a, b = self._operands(cycle)
                value = a + b if op == AdderOp.ADD else a - b
                if test:
                    value = b if self._passes(a, test) else 0
                if self._paired:
                    due, op, value = due + self._stages, REDUCTIONS[op], value % self._bound
            case AdderOp.REDUCE_SUM if not self._paired:
                value = self._feedback(cycle, AdderOp.ADD) % self._bound
            case AdderOp.REDUCE_DIFFERENCE if not self._paired:
                value = self._feedback(cycle, AdderOp.SUBTRACT) % self._bound
            case _:
                raise HazardError("bad instruction", cycle, f"no adder code is {op}")
        self.output.drive(due, _Pass(op, value))

    def result(self, cycle: int) -> int:
        """The reduced result that leaves the pipeline in this very cycle."""
        output = self.output.sample(cycle)
        if output is None or output.op not in REDUCTIONS.values():
            raise HazardError("early read", cycle, "the adder has no reduced result to write")
        return output.value

    def _passes(self, value: int, test: int) -> bool:
        is_zero = value in (0, self._modulus)
        return is_zero if test == TesterOp.IF_ZERO else value % 2 == 1 and not is_zero

    def _feedback(self, cycle: int, expected: AdderOp) -> int:
        output = self.output.sample(cycle)
        if output is None or output.op != expected:
            raise HazardError("early read", cycle, "the adder has no such result to reduce")
        return output.value


class _InFlight(NamedTuple):
    start: int
    value: int


class Multipliers:
    """The lanes of all multipliers. Products start, and are collected, in circular order."""

    def __init__(self, machine: SystolicMachine, operands: Operands) -> None:
        self._timing = machine.unit.timing
        self._operands, self._hold = operands, machine.lane_hold
        self._modulus, self._bits = gmpy2.mpz(machine.modulus), machine.montgomery_bits
        self._inverse = gmpy2.invert(-self._modulus, 1 << self._bits)
        self._lanes = [deque[_InFlight]() for _ in range(self._timing.lanes)]
        self.reset(0)

    def reset(self, first_start: int) -> None:
        """Starts a routine: turns begin again at lane 0, and phases count from this cycle."""
        self._first_start = first_start
        self._issue_lane = self._read_lane = 0
        self._free_at = [0] * len(self._lanes)
        self._held_until = 0

    def is_idle(self, cycle: int) -> bool:
        """Whether every product is collected, and every lane will be free for the next routine."""
        return not any(self._lanes) and cycle >= self._held_until

    def start(self, cycle: int) -> int:
        """Returns the lane that takes the product."""
        lane, (a, b) = self._issue_lane, self._operands(cycle)
        if (cycle - self._first_start - lane) % self._timing.phases:
            raise HazardError("wrong parity", cycle, f"lane {lane} cannot start in this cycle")
        if cycle < self._free_at[lane]:
            raise HazardError("busy unit", cycle, f"lane {lane} is still taking operands")
        self._free_at[lane] = cycle + self._timing.interleave
        self._held_until = cycle + self._hold
        self._lanes[lane].append(_InFlight(cycle, self._montgomery(a, b)))
        self._issue_lane = (lane + 1) % len(self._lanes)
        return lane

    def collect(self, cycle: int) -> int:
        """The next lane's product, if it is finished and not yet overwritten."""
        lane, timing = self._read_lane, self._timing
        products = self._lanes[lane]
        if not products or cycle < products[0].start + timing.latency:
            raise HazardError("early read", cycle, f"lane {lane} has no product ready")
        product = products.popleft()
        if products and cycle >= products[0].start + timing.overwrite_delay:
            raise HazardError("expired result", cycle, f"lane {lane} has overwritten it")
        self._read_lane = (lane + 1) % len(self._lanes)
        return product.value

    def _montgomery(self, a: int, b: int) -> int:
        """What the rounds add up to: below 2p, and not reduced further."""
        product = gmpy2.mpz(a) * b
        quotient = gmpy2.f_mod_2exp(product * self._inverse, self._bits)
        return int((product + quotient * self._modulus) >> self._bits)


class InversionUnit:
    """Works on one value at a time, and is free from the cycle after its result is written."""

    def __init__(self, inverter: Inverter, operands: Operands) -> None:
        self.latency = inverter.latency
        self._inverter = inverter
        self._operands = operands
        self._work: _InFlight | None = None
        self._written_at = -1

    @property
    def idle(self) -> bool:
        """Whether the last inverse has been collected."""
        return self._work is None

    def start(self, cycle: int) -> None:
        """Takes the left operand from the bus. The inverse of 0 is 0."""
        (value, _), modulus = self._operands(cycle), self._inverter.modulus
        if self._work is not None or cycle == self._written_at:
            raise HazardError("busy unit", cycle, "the inverter's last result is not written")
        inverse = int(gmpy2.invert(value, modulus)) if value % modulus else 0
        self._work = _InFlight(cycle, inverse * self._inverter.scale % modulus)

    def collect(self, cycle: int) -> int:
        """The inverse, if the unit's latency has passed."""
        work, self._work, self._written_at = self._work, None, cycle
        if work is None or cycle < work.start + self.latency:
            raise HazardError("early read", cycle, "the inverter has no result ready")
        return work.value
