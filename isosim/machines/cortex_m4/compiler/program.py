"""From a program without walks to a field-operation program. Nothing overlaps, so no schedule."""

from dataclasses import replace

from isosim.algorithms.addition_chains import ChainFinder
from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Program, Routine
from isosim.algorithms.state import Choice, options_of
from isosim.caches import cached
from isosim.compiler.code import ZERO, Cell, Code, Operand, Operation
from isosim.compiler.conversion import with_conversions
from isosim.compiler.linking import link
from isosim.compiler.lowering import Lowering, LoweringOptions
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.registers.layout import Layout, cells, program_locations, refuse_recoding
from isosim.errors import InfeasibleError
from isosim.machines.cortex_m4.model.encoding import (
    INSTRUCTION,
    POINTER,
    UNARY,
    FieldOp,
    registers_used,
)
from isosim.machines.cortex_m4.model.processor import Processor
from isosim.models.image import Image
from isosim.models.opcodes import ADD, IF_ODD, IF_ZERO, MULTIPLY, SUBTRACT

_OPS = {
    ADD: FieldOp.ADD,
    SUBTRACT: FieldOp.SUBTRACT,
    MULTIPLY: FieldOp.MULTIPLY,
    IF_ZERO: FieldOp.IF_ZERO,
    IF_ODD: FieldOp.IF_ODD,
}
_SELECTS = {"key": FieldOp.BY_KEY, "index": FieldOp.BY_INDEX}


def compile_program(program: Program, montgomery_bits: int, chain: ChainFinder) -> Image:
    """One instruction for each operation in GF(p), in the order of the lowering."""
    refuse_recoding(program)
    program = with_conversions(program, montgomery_bits)
    codes = {}
    for routine, modulus in program.moduli.items():
        code = _lower(
            routine.graph, LoweringOptions(modulus, chain, montgomery_bits=montgomery_bits)
        )
        codes[routine] = code if modulus == program.modulus else code.modulo(modulus)
    constants = {constant for code in codes.values() for constant in code.constants}
    layout = Layout(
        (*_variable_cells(program), *sorted(constants, key=lambda each: (each.modulus, each.value)))
    )
    words = {routine: _assemble(code, layout) for routine, code in codes.items()}
    image = link(program, words, layout, montgomery_bits)
    return replace(image, registers_used=registers_used(image))


def routine_cycles(routine: Routine, machine: Processor, chain: ChainFinder) -> int:
    """What a strategy may expect of one call."""
    options = LoweringOptions(machine.modulus, chain, montgomery_bits=machine.montgomery_bits)
    code = _lower(routine.graph, options)
    costs, operations = machine.costs, code.operations
    touched = {code.home(place) for each in operations for place in each.operands + each.results}
    locations = [place.location for place in touched if isinstance(place, Cell)]
    pointers = [location for location in locations if isinstance(location, Choice)]
    work: int = sum(getattr(costs, _op(operation).name.lower()) for operation in operations)
    return work + len(pointers) * costs.select + costs.leave


@cached(512)
def _lower(graph: Graph, options: LoweringOptions) -> Code:
    return Lowering(options).lower(graph)


def _variable_cells(program: Program) -> list[Cell]:
    """Pointers reach any register, so no choice constrains the order."""
    variables = {each for location in program_locations(program) for each in options_of(location)}
    return [cell for variable in sorted(variables) for cell in cells(variable)]


@cached(1024)
def _assemble(code: Code, layout: Layout) -> tuple[int, ...]:
    # An operation reads before it writes, so its result may take an operand's register.
    end = 2 * len(code.operations)
    scratch = allocate_scratch(code, range(0, end, 2), range(1, end, 2))
    needed = layout.scratch_base + max(scratch.values(), default=-1) + 1
    if needed > POINTER:
        raise InfeasibleError(
            f"workload: it needs {needed:,} field elements, and this machine addresses {POINTER:,}"
        )
    pointers: dict[Cell, int] = {}
    words: list[int] = []

    def address(operand: Operand) -> int:
        operand = code.home(operand)
        if isinstance(operand, int):
            return layout.scratch_base + scratch[operand]
        if not isinstance(operand, Cell) or not isinstance(operand.location, Choice):
            return layout.register(operand)
        if operand not in pointers:
            pointers[operand] = POINTER + len(pointers)
            words.append(
                INSTRUCTION.pack(op=_SELECTS[operand.location.by], target=pointers[operand])
            )
            words.extend(
                INSTRUCTION.pack(
                    op=FieldOp.OPTION, left=layout.register(Cell(option, operand.part))
                )
                for option in operand.location.options
            )
        return pointers[operand]

    for operation in code.operations:
        op, (first, second), (result,) = _op(operation), operation.operands, operation.results
        left, right = address(first), 0 if op in UNARY else address(second)
        words.append(INSTRUCTION.pack(op=op, target=address(result), left=left, right=right))
    return (*words, INSTRUCTION.pack(op=FieldOp.RETURN))


def _op(operation: Operation) -> FieldOp:
    left, right = operation.operands
    if operation.opcode is MULTIPLY and left == right:
        return FieldOp.SQUARE
    if operation.opcode is ADD and right == ZERO:
        return FieldOp.COPY
    return _OPS[operation.opcode]
