"""Encodes a scheduled routine as instruction words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from isosim.algorithms.state import Choice, Variable
from isosim.machines.carmela.compiler.packing import opcode_of
from isosim.machines.carmela.compiler.scheduling import Schedule
from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, OPERANDS, Opcode
from isosim.machines.carmela.model.machine import MAC_RAM_OPERANDS
from isosim.strategies.codegen.allocation import allocate_scratch
from isosim.strategies.codegen.code import ZERO, Cell, Constant, Kind, Operand
from isosim.strategies.codegen.layout import Layout, cells

ONE = Constant(1)
RETURN = CONTROL.pack(opcode=Opcode.RETURN)

_POWER_REGISTERS = 4
"""An inversion's running square and product, twice: a product cannot work in place."""


class Address(NamedTuple):
    register: int
    stride: int = 0


class Lane(NamedTuple):
    left: Address
    right: Address
    result: Address
    subtract: bool = False


def batch_words(opcode: Opcode, lanes: Sequence[Lane]) -> list[int]:
    words = []
    for lane in lanes:
        fields = {"opcode": opcode.value, "enabled": 1, "subtract": int(lane.subtract)}
        for name, (register, stride) in zip(OPERANDS, lane[:3], strict=True):
            fields |= {name: register, f"{name}_stride": stride % MAC_RAM_OPERANDS}
        words.append(LANE.pack(**fields))
    return words + [LANE.pack(opcode=opcode)] * (LANES[opcode] - len(lanes))


def address_of(operand: Cell | Constant, layout: Layout) -> Address:
    first = layout.register(operand)
    if isinstance(operand, Constant) or not isinstance(operand.location, Choice):
        return Address(first)
    second = operand.location.options[:2][-1]
    return Address(first, layout.register(Cell(second, operand.part)) - first)


def scratch_registers(schedule: Schedule) -> dict[int, int]:
    """Counted from the layout's `scratch_base`."""
    code, count = schedule.code, len(schedule.code.operations)
    reads, writes = [0] * count, [0] * count
    for turn, batch in enumerate(schedule.batches):
        in_place = opcode_of(code, batch) is Opcode.ADD
        for at in batch:
            reads[at], writes[at] = 2 * turn, 2 * turn + in_place
    first = _POWER_REGISTERS * any(one.kind is Kind.INVERT for one in code.operations)
    return {at: first + register for at, register in allocate_scratch(code, reads, writes).items()}


def registers_needed(schedule: Schedule, layout: Layout) -> int:
    inverts = any(one.kind is Kind.INVERT for one in schedule.code.operations)
    highest = max(scratch_registers(schedule).values(), default=_POWER_REGISTERS * inverts - 1)
    return layout.scratch_base + highest + 1


def assemble(schedule: Schedule, layout: Layout, modulus: int) -> list[int]:
    operations, scratch = schedule.code.operations, scratch_registers(schedule)

    def address(operand: Operand) -> Address:
        if not isinstance(operand, int):
            return address_of(operand, layout)
        target = operations[operand].target
        return address(target) if target else Address(layout.scratch_base + scratch[operand])

    def lane(at: int) -> Lane:
        one = operations[at]
        return Lane(address(one.left), address(one.right), address(at), one.kind is Kind.SUBTRACT)

    lanes = [lane(at) for at in range(len(operations))]
    points = any(one.left.stride or one.right.stride or one.result.stride for one in lanes)
    words, power = [CONTROL.pack(opcode=Opcode.SELECT)] * points, _Power(layout)
    for batch in schedule.batches:
        if opcode := opcode_of(schedule.code, batch):
            words += batch_words(opcode, [lanes[at] for at in batch])
        else:
            power.call(words, lanes[batch[0]], modulus - 2)
    words.append(RETURN)
    power.append_subroutines(words)
    return words


def assemble_reduction(outputs: Iterable[Variable], layout: Layout) -> list[int]:
    addresses = [address_of(cell, layout) for output in outputs for cell in cells(output)]
    lanes, width = [Lane(one, one, one) for one in addresses], LANES[Opcode.REDUCE]
    batches = (lanes[at : at + width] for at in range(0, len(lanes), width))
    return [*(word for one in batches for word in batch_words(Opcode.REDUCE, one)), RETURN]


class _Power:
    """A power from the exponent's low bit up: each bit calls one batch, a square and a product."""

    def __init__(self, layout: Layout) -> None:
        self._zero, self._one = address_of(ZERO, layout), address_of(ONE, layout)
        registers = [Address(layout.scratch_base + at) for at in range(_POWER_REGISTERS)]
        self._squares, self._products = registers[:2], registers[2:]
        self._calls: dict[int, tuple[int, int]] = {}
        """By the word's position: the side that holds the values, and the exponent's bit."""

    def call(self, words: list[int], lane: Lane, exponent: int) -> None:
        zero, squares, products = self._zero, self._squares, self._products
        first = Lane(lane.left, zero, squares[0]), Lane(self._one, zero, products[0])
        words += batch_words(Opcode.ADD, first)
        bits = exponent.bit_length()
        for at in range(bits):
            self._calls[len(words)] = at % 2, exponent >> at & 1
            words.append(CONTROL.pack(opcode=Opcode.CALL))
        words += batch_words(Opcode.ADD, [Lane(products[bits % 2], zero, lane.result)])

    def append_subroutines(self, words: list[int]) -> None:
        entries = {}
        for side, bit in sorted(set(self._calls.values())):
            entries[side, bit] = len(words)
            square, product = self._squares[side], self._products[side]
            lanes = (
                Lane(square, square, self._squares[1 - side]),
                Lane(product, square if bit else self._one, self._products[1 - side]),
            )
            words += *batch_words(Opcode.MULTIPLY, lanes), RETURN
        for position, variant in self._calls.items():
            words[position] |= CONTROL.pack(offset=entries[variant] - position)
