"""From a program to an image for the FourQ core. Each step is pure, and cached by its inputs."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Program
from isosim.algorithms.recoding import LatticeRecoding
from isosim.algorithms.state import Variable
from isosim.caches import cached
from isosim.compiler.code import Code, Constant
from isosim.compiler.control import refuse_tests
from isosim.compiler.linking import link
from isosim.compiler.registers.layout import (
    Layout,
    cells,
    check_addressing,
    lay_out,
    program_locations,
)
from isosim.compiler.scheduling.analysis import Analysis
from isosim.compiler.scheduling.schedule import SCHEDULERS, Scheduler
from isosim.errors import InfeasibleError
from isosim.machines.fourq.compiler.assembly import assemble
from isosim.machines.fourq.compiler.bounds import RoutineBounds
from isosim.machines.fourq.compiler.chains import Group, Style, group, scheduling_problem
from isosim.machines.fourq.compiler.lowering import FourQLowering, Inversion
from isosim.machines.fourq.model.encoding import INSTRUCTION
from isosim.machines.fourq.model.machine import MODULUS, REGISTERS, FourQMachine
from isosim.models.image import Image

_STYLES = tuple(Style(*style) for style in product((0, 1), (0, 2), (0, 2)))


def lattice_of(program: Program) -> LatticeRecoding | None:
    """How the program recodes its scalar, if it needs the scalar unit."""
    recodings = (task.recode for task in program.tasks)
    return next((recode for recode in recodings if isinstance(recode, LatticeRecoding)), None)


def compile_program(
    program: Program, machine: FourQMachine, scheduler: Scheduler, inversion: Inversion
) -> Image:
    """Lowers, schedules and encodes each routine, and links them.

    Raises `InfeasibleError` for another prime, for an isogeny walk, and for a routine that needs
    more registers than the RAM has.
    """
    refuse_tests(program)
    advice = "use workload: fourq, or another machine"
    if program.modulus != MODULUS:
        raise InfeasibleError(f"workload: machine fourq computes modulo 2^127 − 1 alone; {advice}")
    if program.walks:
        raise InfeasibleError(f"workload: machine fourq has no queue for isogenies; {advice}")
    codes = {routine: _lower(routine.graph, inversion) for routine in program.routines}
    constants = [constant for code in codes.values() for constant in code.constants]
    if lattice := lattice_of(program):
        layout = _lay_out_table(program, lattice.table, constants)
    else:
        layout = lay_out(program, constants)
    looped = {call.routine for task in program.tasks for call in task.calls if call.repeat > 1}
    words = {}
    for routine, code in codes.items():
        best = _shortest(code, layout, scheduler, routine in looped)
        if best is None:
            raise InfeasibleError(
                f"scheduler: in its order, {routine.name} needs more than the {REGISTERS} "
                "registers of the FourQ core; try another"
            )
        words[routine] = best
    image = link(program, words, layout, montgomery_bits=0)
    check_addressing(program, layout, machine.recoding(image), stride=0)
    # Every write goes through this address.
    written = (INSTRUCTION.unpack(word)["address_a"] for word in set(image.program))
    return replace(image, registers_used=max(layout.scratch_base, max(written) + 1))


def analyse(program: Program, inversion: Inversion) -> Analysis:
    """The lower bounds of each routine. This core runs no walks."""
    bounds = {
        routine.name: RoutineBounds(_lower(routine.graph, inversion))
        for routine in program.routines
    }
    return Analysis(bounds, walks=[])


@cached(128)
def _lower(graph: Graph, inversion: Inversion) -> Code:
    return FourQLowering(inversion).lower(graph)


def _lay_out_table(
    program: Program, table: Iterable[Variable], constants: Iterable[Constant]
) -> Layout:
    """The table comes first, where the address recoder looks for it."""
    variables = sorted(
        location for location in program_locations(program) if isinstance(location, Variable)
    )
    contents = [cell for variable in (*table, *variables) for cell in cells(variable)]
    return Layout(tuple(dict.fromkeys([*contents, *constants])))


@cached(256)
def _shortest(
    code: Code, layout: Layout, scheduler: Scheduler, looped: bool
) -> tuple[int, ...] | None:
    """A loop's body is scheduled in every style. For the rest, list scheduling picks the style."""
    groupings = list(dict.fromkeys(group(code, style) for style in _STYLES))

    def schedule(groups: tuple[Group, ...], by: Scheduler) -> tuple[int, list[int]]:
        issues = by(scheduling_problem(code, groups))
        ends = (issue + chain.write for (chain, _), issue in zip(groups, issues, strict=True))
        return max(ends, default=0), issues

    first = scheduler if looped else SCHEDULERS["list"]
    schedules = {groups: schedule(groups, first) for groups in groupings}
    # The shortest may need too many registers, and then the next is tried.
    for groups in sorted(groupings, key=schedules.__getitem__):
        _, issues = schedules[groups]
        final = issues if first == scheduler else schedule(groups, scheduler)[1]
        if (words := assemble(code, groups, final, layout)) is not None:
            return words
    return None
