"""The two paths of the FourQ core, register by register, with the rules that they enforce."""

from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

import simpy

from isosim.errors import HazardError
from isosim.machines.fourq.model.encoding import PARTIAL_PRODUCTS, AdderOp, MultiplierOp
from isosim.machines.fourq.model.machine import (
    ACCUMULATIONS,
    FIELD_BITS,
    LIMB_BITS,
    MODULUS,
    Accumulation,
)
from isosim.simulator.reference import Process, Wire

T = TypeVar("T")
RamOutputs = Wire[tuple[int, int]]


class ClockedRegister(Generic[T]):
    """It takes a value at the end of a cycle, and holds it until it takes the next."""

    def __init__(self) -> None:
        self.newest: T | None = None
        self._older: T | None = None
        self._cycle = -1

    def take(self, cycle: int, value: T) -> None:
        """Stores a value at the end of `cycle`."""
        self._older, self.newest, self._cycle = self.newest, value, cycle

    def during(self, cycle: int) -> T | None:
        """What a reader sees in `cycle`, which is not yet the value that it takes then."""
        return self.newest if cycle > self._cycle else self._older


def _sample(ram: RamOutputs, cycle: int) -> tuple[int, int]:
    pair = ram.sample(cycle)
    if pair is None:
        raise HazardError("early read", cycle, "the RAM has no operands ready")
    return pair


@dataclass
class _Product:
    value: int
    ready: int
    lost: int | None = None
    """The first cycle in which the accumulator has let it go."""


class MultiplierPath:
    """Four partial products of 64 × 64 bits, summed in the upper half of a 256-bit register."""

    def __init__(self, env: simpy.Environment, ram: RamOutputs) -> None:
        self._env, self._ram = env, ram
        self._inputs: tuple[int, int] | None = None
        self._next_part = 0
        self._accumulator = 0
        self._accumulator_free = 0
        self._products = deque[_Product]()
        self._unfolded = 0

    @property
    def idle(self) -> bool:
        """Whether it holds no operands, and no product that the adder has yet to fold."""
        return self._inputs is None and not self._unfolded

    def act(self, cycle: int, op: int) -> None:
        """Loads the input registers, or starts the next partial product."""
        if op == MultiplierOp.LOAD:
            operands = _sample(self._ram, cycle)
            if self._inputs is not None:
                raise HazardError("busy unit", cycle, "the multiplier still needs its operands")
            self._inputs = operands
        elif op in PARTIAL_PRODUCTS:
            self._start(cycle, PARTIAL_PRODUCTS.index(op))
        else:
            raise HazardError("bad instruction", cycle, f"no multiplier code is {op}")

    def collect(self, cycle: int) -> int:
        """The oldest finished product, if the accumulator still holds it."""
        if not self._products or cycle < self._products[0].ready:
            raise HazardError("early read", cycle, "the accumulator has no product ready")
        product = self._products.popleft()
        if product.lost is not None and cycle >= product.lost:
            raise HazardError("expired result", cycle, "the accumulator was cleared")
        self._unfolded -= 1
        return product.value

    def _start(self, cycle: int, part: int) -> None:
        if self._inputs is None:
            raise HazardError("early read", cycle, "the multiplier has no operands")
        if part != self._next_part:
            raise HazardError("bad instruction", cycle, "the partial products are out of order")
        accumulation = ACCUMULATIONS[part]
        if cycle + accumulation.cycles.start < self._accumulator_free:
            raise HazardError("busy unit", cycle, "two partial products would meet in one cycle")
        self._accumulator_free = cycle + accumulation.cycles.stop
        a, b = (
            (operand >> (LIMB_BITS * limb)) % (1 << LIMB_BITS)
            for operand, limb in zip(self._inputs, divmod(part, 2), strict=True)
        )
        self._next_part = (part + 1) % len(ACCUMULATIONS)
        last = self._next_part == 0
        if last:
            self._inputs = None
            self._unfolded += 1
        self._env.process(self._accumulate(a * b, accumulation, last))

    def _accumulate(self, partial: int, steps: Accumulation, last: bool) -> Process:
        env = self._env
        yield env.timeout(steps.cycles.start)
        if steps.clears_first:
            self._accumulator = 0
            for product in self._products:
                product.lost = product.lost or int(env.now) + 1
            yield env.timeout(1)
        self._accumulator += partial << (2 * LIMB_BITS)
        if steps.shifts_after:
            yield env.timeout(1)
            self._accumulator >>= LIMB_BITS
        if last:
            self._products.append(_Product(self._accumulator, ready=int(env.now) + 1))


@dataclass
class _Sum:
    low: int
    carry: int | None
    """1 or 0 after an addition, −1 or 0 after a subtraction, and None once it is reduced."""
    written: bool = False


class AdderPath:
    """A 127-bit adder and subtractor. As 2^127 ≡ 1, a second pass with the carry reduces a sum."""

    def __init__(self, ram: RamOutputs, multiplier: MultiplierPath) -> None:
        self._ram, self._multiplier = ram, multiplier
        self._inputs: tuple[int, int] | None = None
        self._output = ClockedRegister[_Sum]()

    @property
    def idle(self) -> bool:
        """Whether it holds no operands, and no result that has yet to be written."""
        output = self._output.newest
        return self._inputs is None and (output is None or output.written)

    def collect(self, cycle: int) -> int:
        """The reduced result, for a write to the RAM. Each is written only once."""
        output = self._output.during(cycle)
        if output is None or output.carry is not None or output.written:
            raise HazardError("early read", cycle, "the adder has no new reduced result to write")
        output.written = True
        return output.low

    def act(self, cycle: int, op: int, load: bool, write: bool) -> None:
        """`write` tells that the output register goes to the RAM in this same cycle."""
        if op == AdderOp.REDUCE:
            self._reduce(cycle)
        elif op != AdderOp.NONE:
            carry, low = divmod(self._first_pass(cycle, op, write), 1 << FIELD_BITS)
            self._output.take(cycle, _Sum(low, carry))
        if load:
            operands = _sample(self._ram, cycle)
            if self._inputs is not None:
                raise HazardError("busy unit", cycle, "the adder still needs its operands")
            self._inputs = operands

    def _reduce(self, cycle: int) -> None:
        output = self._output.during(cycle)
        if output is None or output.carry is None:
            raise HazardError("early read", cycle, "the adder has no sum to reduce")
        self._output.take(cycle, _Sum(output.low + output.carry, None))

    def _first_pass(self, cycle: int, op: int, write: bool) -> int:
        if op > AdderOp.REDUCE:
            raise HazardError("bad instruction", cycle, f"no adder code is {op}")
        output = self._output.during(cycle)
        if output is not None and output.carry is not None:
            raise HazardError("busy unit", cycle, "the adder has yet to reduce its sum")
        if op in (AdderOp.ADD_TO_RESULT, AdderOp.SUBTRACT_FROM_RESULT):
            if output is None:
                raise HazardError("early read", cycle, "the adder has no result to go on from")
            _, b = self._take_inputs(cycle)
            return output.low + b if op == AdderOp.ADD_TO_RESULT else output.low - b
        if output is not None and not (write or output.written):
            raise HazardError("expired result", cycle, "the adder overwrites an unused result")
        if op == AdderOp.FOLD:
            product = self._multiplier.collect(cycle)
            return (product & MODULUS) + (product >> FIELD_BITS)
        a, b = self._take_inputs(cycle)
        return a + b if op == AdderOp.ADD else a - b

    def _take_inputs(self, cycle: int) -> tuple[int, int]:
        inputs, self._inputs = self._inputs, None
        if inputs is None:
            raise HazardError("early read", cycle, "the adder has no operands")
        return inputs
