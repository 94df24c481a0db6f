"""From a program to an image, through the shared compiler's passes. Nothing needs a schedule."""

from dataclasses import replace
from functools import partial

from isosim.algorithms.addition_chains import ChainFinder
from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Call, Program, Routine
from isosim.algorithms.state import Choice
from isosim.caches import cached
from isosim.compiler.bounds import InstructionSet
from isosim.compiler.code import Cell, Code, Operand
from isosim.compiler.control import flatten
from isosim.compiler.conversion import with_conversions
from isosim.compiler.driver import Compilation
from isosim.compiler.lazy_lowering import LazyLowering
from isosim.compiler.linking import link
from isosim.compiler.lowering import Lowering, LoweringOptions
from isosim.compiler.registers.layout import Layout, refuse_recoding
from isosim.compiler.registers.pressure import frugal
from isosim.compiler.registers.sharing import share_registers
from isosim.errors import InfeasibleError
from isosim.machines.word_serial.compiler.instructions import Assembly, assemble, chained
from isosim.machines.word_serial.model.encoding import Encoding, Op, encoding
from isosim.machines.word_serial.model.machine import SEQUENCER, WordSerialMachine
from isosim.models.arithmetic import Arithmetic
from isosim.models.jobs import require
from isosim.strategies.expansion import WalkOptions


def compile_program(
    machine: WordSerialMachine, chain: ChainFinder, source: Program, walks: WalkOptions
) -> Compilation:
    """The RAM of a fixed core gets as many registers as the image needs."""
    refuse_recoding(source)
    walks = walks._replace(cycles=partial(call_cycles, machine, chain))
    program = flatten(source, walks, switches_modulus=True)
    program = with_conversions(
        program if machine.is_paced else _rolled(program), machine.montgomery_bits
    )
    assemblies = {
        routine: _assembly(routine.graph, machine, machine.primes.index(prime), chain)
        for routine, prime in program.moduli.items()
    }
    codes = {routine: assembly.code for routine, assembly in assemblies.items()}
    written = {routine: assembly.written for routine, assembly in assemblies.items()}
    layout, scratch, depth = share_registers(program, codes, written)
    code, digits = encoding(machine, depth), _digit_bits(program)
    require("max_registers", depth, code.registers, "registers")
    words = {
        routine: _words(each, code, layout, scratch[routine], digits.get(routine, 1))
        for routine, each in assemblies.items()
    }
    image = link(program, words, layout, machine.montgomery_bits)
    image = replace(image, registers_used=depth, register_names=_names(layout))
    planned = {routine: assembly.cycles for routine, assembly in assemblies.items()}
    return Compilation(image, source, program, {}, planned, walks, SEQUENCER)


def call_cycles(machine: WordSerialMachine, chain: ChainFinder, routine: Routine) -> int:
    """Those of one call, with the program's own modulus."""
    return SEQUENCER.call + _assembly(routine.graph, machine, 0, chain).cycles


def _rolled(program: Program) -> Program:
    """No pipeline drains here, so two runs of a routine are not worth a routine of their own."""

    def rolled(call: Call) -> Call:
        half = None if call.key_step else call.routine.half
        return replace(call, routine=half, repeat=2 * call.repeat) if half else call

    tasks = (replace(task, steps=tuple(map(rolled, task.calls))) for task in program.tasks)
    return Program(program.modulus, tuple(tasks))


@cached(1024)
def _assembly(
    graph: Graph, machine: WordSerialMachine, modulus: int, chain: ChainFinder
) -> Assembly:
    """The published pace also keeps the published order of the work, and repeats equal values."""
    arithmetic, prime = machine.arithmetic, machine.primes[modulus]
    # Only a test needs those bits. Without them, cores with other words share the code.
    code = _code(
        graph, arithmetic, prime, chain, graph.tests * machine.montgomery_bits, machine.is_paced
    )
    return assemble(code.modulo(prime) if modulus else code, machine, modulus)


@cached(512)
def _code(
    graph: Graph, arithmetic: Arithmetic, prime: int, chain: ChainFinder, bits: int, is_paced: bool
) -> Code:
    options = LoweringOptions(prime, chain, montgomery_bits=bits, shares_values=not is_paced)
    lowering = Lowering(options)
    if arithmetic.guard_bits:
        opcodes = (
            arithmetic.adder_opcodes() + arithmetic.test_opcodes() + arithmetic.multiplier_opcodes()
        )
        lowering = LazyLowering(options._replace(instructions=InstructionSet(opcodes, arithmetic)))
    code = lowering.lower(graph, by_level=is_paced)
    return chained(code if is_paced else frugal(code))


def _digit_bits(program: Program) -> dict[Routine, int]:
    """Of each routine that is called with the key."""
    widths: dict[Routine, int] = {}
    for task in program.tasks:
        for call in task.calls:
            if (
                call.key_step
                and widths.setdefault(call.routine, task.digit_bits) != task.digit_bits
            ):
                raise InfeasibleError(
                    f"workload: {call.routine.name} is called with digits of two widths; "
                    "on this machine, give each width a routine of its own"
                )
    return widths


def _words(
    assembly: Assembly, code: Encoding, layout: Layout, scratch: dict[int, int], digit_bits: int
) -> list[int]:
    def address(operand: Operand | None) -> int:
        if operand is None:
            return code.buffer
        home = assembly.code.home(operand)
        if isinstance(home, int):
            return scratch[home]
        moves = isinstance(home, Cell) and isinstance(home.location, Choice)
        return layout.register(home) | moves * code.moves

    return [
        code.word.pack(
            op=op,
            left=digit_bits - 1 if op == Op.PICK else address(left),
            right=address(right),
            target=address(target),
            modulus=assembly.modulus,
            wait=wait,
        )
        for op, left, right, target, wait in assembly.instructions
    ]


def _names(layout: Layout) -> tuple[str, ...]:
    """For the listing: all that each register holds."""
    names = list(layout.names())
    guests = Layout(tuple(cell for cell, _ in layout.guests)).names()
    for name, (_, register) in zip(guests, layout.guests, strict=True):
        names[register] += f" | {name}"
    return tuple(names)
