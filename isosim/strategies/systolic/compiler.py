"""From a program without walks to an image. Each step is pure, and cached by its inputs."""

from functools import lru_cache

from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Program
from isosim.algorithms.state import Choice
from isosim.errors import InfeasibleError
from isosim.models.image import Image
from isosim.models.systolic.encoding import SLOT_REGISTERS
from isosim.models.systolic.machine import SystolicMachine
from isosim.strategies.code import Cell, Code, Constant
from isosim.strategies.conversion import with_conversions
from isosim.strategies.layout import Layout, lay_out
from isosim.strategies.linking import link
from isosim.strategies.lowering import Lowering
from isosim.strategies.scheduling import Scheduler, scheduling_problem
from isosim.strategies.systolic.assembly import RegistersExceededError, assemble


def compile_program(program: Program, machine: SystolicMachine, scheduler: Scheduler) -> Image:
    program = with_conversions(program, machine.montgomery_bits)
    inverts = machine.datapath.invert is not None
    codes = {one: _lower(one.graph, program.modulus, inverts) for one in program.routines}
    layout = lay_out(program, (one for code in codes.values() for one in _constants(code)))
    _check_addressing(program, layout)
    words, needed = {}, {}
    for routine, code in codes.items():
        try:
            words[routine] = _assemble(code, layout, machine, scheduler)
        except RegistersExceededError as exceeded:
            needed[routine.name] = exceeded.needed
    if needed:
        name = max(needed, key=needed.__getitem__)
        raise InfeasibleError(
            f"registers: {name} needs {needed[name]}, not {machine.registers}; a smaller "
            "queue_depth or parallel_evaluations needs fewer"
        )
    return link(
        program, words, layout, lambda value: (value << machine.montgomery_bits) % machine.modulus
    )


@lru_cache(maxsize=512)
def _lower(graph: Graph, modulus: int, inversion_unit: bool) -> Code:
    return Lowering(modulus, inversion_unit).lower(graph)


@lru_cache(maxsize=512)
def _constants(code: Code) -> list[Constant]:
    return code.constants()


@lru_cache(maxsize=1024)
def _assemble(
    code: Code, layout: Layout, machine: SystolicMachine, scheduler: Scheduler
) -> tuple[int, ...]:
    return assemble(code, scheduler(scheduling_problem(code, machine.datapath)), layout, machine)


def _check_addressing(program: Program, layout: Layout) -> None:
    """The controller moves addresses by fixed rules, which the program's choices must fit."""
    keyed = {call.routine for task in program.tasks for call in task.calls if call.key_step}
    for routine in program.routines:
        for location in routine.graph.locations:
            first = layout.register(Cell(location, 0))
            if not isinstance(location, Choice):
                fits = routine not in keyed or first >= layout.swapped_registers
            elif location.by == "key":
                fits = routine in keyed
            else:
                registers = [layout.register(Cell(option, 0)) for option in location.options]
                expected = [first + SLOT_REGISTERS * slot for slot in range(len(registers))]
                fits = routine not in keyed and registers == expected
            if not fits:
                raise InfeasibleError(
                    f"workload: the systolic core cannot address {location} in {routine.name}"
                )
