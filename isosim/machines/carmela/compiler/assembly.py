"""Encodes a scheduled routine as instruction words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from isosim.algorithms.state import Choice, Variable
from isosim.compiler.code import ZERO, Cell, Code, Constant, Operand, Operation
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.registers.layout import Layout, cells
from isosim.machines.carmela.compiler.packing import opcode_of
from isosim.machines.carmela.compiler.scheduling import BatchedRoutine
from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, OPERANDS, Opcode
from isosim.machines.carmela.model.machine import MAC_RAM_OPERANDS
from isosim.models.opcodes import IF_ODD, INVERT, SUBTRACT

ONE = Constant(1)
RETURN = CONTROL.pack(opcode=Opcode.RETURN)

_POWER_REGISTERS = 4
"""An inversion's running square and product, twice: a product cannot work in place."""


class Address(NamedTuple):
    """An operand's place: `register`, plus `stride` times the pointer register."""

    register: int
    stride: int = 0


class Lane(NamedTuple):
    """One operation of a batch."""

    left: Address
    right: Address
    result: Address
    subtract: bool = False


def batch_words(opcode: Opcode, lanes: Sequence[Lane]) -> list[int]:
    """One word for each lane of the MAC. The lanes that the batch leaves over are disabled."""
    words = []
    for lane in lanes:
        fields = {"opcode": opcode.value, "enabled": 1, "subtract": int(lane.subtract)}
        addresses = lane.left, lane.right, lane.result
        for name, (register, stride) in zip(OPERANDS, addresses, strict=True):
            fields |= {name: register, f"{name}_stride": stride % MAC_RAM_OPERANDS}
        words.append(LANE.pack(**fields))
    return words + [LANE.pack(opcode=opcode)] * (LANES[opcode] - len(lanes))


def address_of(operand: Cell | Constant, layout: Layout) -> Address:
    """Where an operand lies. A choice's stride is the distance between its first options."""
    first = layout.register(operand)
    if isinstance(operand, Constant) or not isinstance(operand.location, Choice):
        return Address(first)
    options = operand.location.options
    second = options[1] if len(options) > 1 else options[0]
    return Address(first, layout.register(Cell(second, operand.part)) - first)


def _power_registers(code: Code) -> int:
    """The first scratch registers, which a routine keeps for its inversions."""
    inverts = any(operation.opcode is INVERT for operation in code.operations)
    return _POWER_REGISTERS if inverts else 0


def scratch_registers(schedule: BatchedRoutine) -> dict[int, int]:
    """For each intermediate result, its register, counted from the layout's `scratch_base`."""
    code, count = schedule.code, len(schedule.code.operations)
    reads, writes = [0] * count, [0] * count
    for turn, batch in enumerate(schedule.batches):
        # Each batch counts as two moments. A sum writes in the second, so it may take the register
        # of its own operand. A product writes its quotient while it still reads.
        read = 2 * turn
        write = read + 1 if opcode_of(code, batch) in (Opcode.ADD, Opcode.TEST) else read
        for position in batch:
            reads[position], writes[position] = read, write
    first = _power_registers(code)
    return {value: first + at for value, at in allocate_scratch(code, reads, writes).items()}


def registers_needed(schedule: BatchedRoutine, layout: Layout) -> int:
    """The operands of the MAC RAM that a routine uses, with all variables and constants."""
    highest = max(scratch_registers(schedule).values(), default=_power_registers(schedule.code) - 1)
    return layout.scratch_base + highest + 1


def assemble(schedule: BatchedRoutine, layout: Layout, modulus: int) -> list[int]:
    """A routine's words: a pointer load if needed, its batches, its return, and subroutines."""
    code, scratch = schedule.code, scratch_registers(schedule)

    def address(operand: Operand) -> Address:
        if isinstance(home := code.home(operand), int):
            return Address(layout.scratch_base + scratch[home])
        return address_of(home, layout)

    def lane_of(operation: Operation) -> Lane:
        left, right, result = map(address, operation.operands + operation.results)
        return Lane(left, right, result, subtract=operation.opcode in (SUBTRACT, IF_ODD))

    lanes = list(map(lane_of, code.operations))
    uses_pointer = any(
        lane.left.stride or lane.right.stride or lane.result.stride for lane in lanes
    )
    words = [CONTROL.pack(opcode=Opcode.SELECT)] if uses_pointer else []
    power = _Power(layout)
    for batch in schedule.batches:
        if opcode := opcode_of(schedule.code, batch):
            words += batch_words(opcode, [lanes[at] for at in batch])
        else:
            power.call(words, lanes[batch[0]], modulus - 2)
    words.append(RETURN)
    power.append_subroutines(words)
    return words


def assemble_reduction(outputs: Iterable[Variable], layout: Layout) -> list[int]:
    """The words of a routine that brings each output into [0, p), in place."""
    addresses = [address_of(cell, layout) for output in outputs for cell in cells(output)]
    lanes = [Lane(address, address, address) for address in addresses]
    width = LANES[Opcode.REDUCE]
    batches = (lanes[at : at + width] for at in range(0, len(lanes), width))
    return [*(word for batch in batches for word in batch_words(Opcode.REDUCE, batch)), RETURN]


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
