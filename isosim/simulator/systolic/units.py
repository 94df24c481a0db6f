"""The adder and the multipliers of the systolic core, with the rules that they enforce."""

from collections import deque
from typing import NamedTuple

import gmpy2

from isosim.errors import HazardError
from isosim.models.systolic.encoding import AdderOp
from isosim.models.systolic.machine import SystolicMachine
from isosim.simulator.reference import Wire

Operands = Wire[tuple[int, int]]


def _sample(operands: Operands, cycle: int) -> tuple[int, int]:
    pair = operands.sample(cycle)
    if pair is None:
        raise HazardError("early read", cycle, "the register file has no operands ready")
    return pair


class Adder:
    """A pipeline that an addition passes twice: for the sum, and for its reduction modulo 2p."""

    def __init__(self, machine: SystolicMachine, operands: Operands) -> None:
        self.output = Wire[tuple[int, int]]()
        """The operation that made the value, and the value."""
        self._operands = operands
        self._stages = machine.adder_stages
        self._bound = 2 * machine.modulus

    def act(self, cycle: int, op: int) -> None:
        match op:
            case AdderOp.ADD | AdderOp.SUBTRACT:
                a, b = _sample(self._operands, cycle)
                value = a + b if op == AdderOp.ADD else a - b
            case AdderOp.REDUCE_SUM:
                value = self._feedback(cycle, AdderOp.ADD)
                value -= self._bound if value >= self._bound else 0
            case AdderOp.REDUCE_DIFFERENCE:
                value = self._feedback(cycle, AdderOp.SUBTRACT)
                value += self._bound if value < 0 else 0
            case _:
                raise HazardError("bad instruction", cycle, f"no adder code is {op}")
        self.output.drive(cycle + self._stages, (op, value))

    def result(self, cycle: int) -> int:
        output = self.output.sample(cycle)
        if output is None or output[0] not in (AdderOp.REDUCE_SUM, AdderOp.REDUCE_DIFFERENCE):
            raise HazardError("early read", cycle, "the adder has no reduced result to write")
        return output[1]

    def _feedback(self, cycle: int, expected: AdderOp) -> int:
        output = self.output.sample(cycle)
        if output is None or output[0] != expected:
            raise HazardError("early read", cycle, "the adder has no such result to reduce")
        return output[1]


class _Product(NamedTuple):
    start: int
    value: int


class Multipliers:
    """The lanes of all arrays. Products start, and are collected, in circular order."""

    def __init__(self, machine: SystolicMachine, operands: Operands) -> None:
        self._machine = machine
        self._operands = operands
        self._modulus, self._bits = gmpy2.mpz(machine.modulus), machine.montgomery_bits
        self._inverse = gmpy2.invert(-self._modulus, 1 << self._bits)
        self._lanes = [deque[_Product]() for _ in range(machine.multipliers)]
        self.reset(0)

    def reset(self, even_cycle: int) -> None:
        self._even_cycle = even_cycle
        self._issue_lane = self._read_lane = 0
        self._free_at = [0] * len(self._lanes)

    @property
    def idle(self) -> bool:
        return not any(self._lanes)

    def start(self, cycle: int) -> None:
        lane, (a, b) = self._issue_lane, _sample(self._operands, cycle)
        if (cycle - self._even_cycle) % 2 != lane % 2:
            raise HazardError("wrong parity", cycle, f"lane {lane} cannot start in this cycle")
        if cycle < self._free_at[lane]:
            raise HazardError("busy unit", cycle, f"lane {lane} is still taking operands")
        self._free_at[lane] = cycle + self._machine.interleave
        self._lanes[lane].append(_Product(cycle, self._montgomery(a, b)))
        self._issue_lane = (lane + 1) % len(self._lanes)

    def collect(self, cycle: int) -> int:
        lane, machine = self._read_lane, self._machine
        products = self._lanes[lane]
        if not products or cycle < products[0].start + machine.multiply_latency:
            raise HazardError("early read", cycle, f"lane {lane} has no product ready")
        product = products.popleft()
        if products and cycle >= products[0].start + machine.overwrite_delay:
            raise HazardError("expired result", cycle, f"lane {lane} has overwritten it")
        self._read_lane = (lane + 1) % len(self._lanes)
        return product.value

    def _montgomery(self, a: int, b: int) -> int:
        """What the array's rounds add up to: below 2p, and not reduced further."""
        product = gmpy2.mpz(a) * b
        quotient = gmpy2.f_mod_2exp(product * self._inverse, self._bits)
        return int((product + quotient * self._modulus) >> self._bits)
