"""From a program to an image."""

from dataclasses import dataclass, replace
from functools import partial

from isosim.algorithms.program import Call, Program, Routine
from isosim.algorithms.state import Choice, Variable
from isosim.caches import cached
from isosim.compiler.code import ZERO, Cell
from isosim.compiler.control import flatten
from isosim.compiler.conversion import with_conversions
from isosim.compiler.linking import link
from isosim.compiler.registers.layout import Layout, lay_out
from isosim.errors import InfeasibleError
from isosim.machines.carmela.compiler.assembly import (
    ONE,
    address_of,
    assemble,
    assemble_reduction,
    registers_needed,
)
from isosim.machines.carmela.compiler.scheduling import (
    BatchedRoutine,
    SchedulerName,
    frugal_schedule,
    schedule,
)
from isosim.machines.carmela.compiler.stages import PointerStages
from isosim.machines.carmela.model.machine import CONTROL_CYCLES, REGISTERS, CarmelaMachine
from isosim.models.image import Image
from isosim.strategies.expansion import WalkOptions


@dataclass(frozen=True)
class CarmelaCompiler:
    """The compiler's settings. With `mixed_forms`, it may trade products for sums."""

    machine: CarmelaMachine
    scheduler: SchedulerName = "greedy"
    mixed_forms: bool = False

    def compile(self, program: Program, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the MAC RAM or the pointer cannot serve the program."""
        machine = self.machine
        program = with_conversions(self._expand(program, walks), machine.montgomery_bits)
        # The variables alone may be too many, which is known before anything is scheduled.
        _check_registers("the program", lay_out(program, (), stride=None).scratch_base)
        schedules = {routine: self._schedule(routine) for routine in program.routines}
        constants = (
            constant for batched in schedules.values() for constant in batched.code.constants
        )
        layout = lay_out(program, (ZERO, ONE, *constants), stride=None)
        for routine, batched in schedules.items():
            if registers_needed(batched, layout) > REGISTERS:
                schedules[routine] = frugal_schedule(routine.graph, machine)
        needs = {
            routine: registers_needed(batched, layout) for routine, batched in schedules.items()
        }
        neediest = max(needs, key=needs.__getitem__)
        _check_registers(neediest.name, needs[neediest])
        _check_pointers(program, layout)
        words = {
            routine: assemble(batched, layout, machine.modulus)
            for routine, batched in schedules.items()
        }
        tasks = []
        for task in program.tasks:
            reduction = _reduction(task.outputs)
            words[reduction] = assemble_reduction(task.outputs, layout)
            tasks.append(replace(task, steps=(*task.steps, Call(reduction))))
        image = link(Program(program.modulus, tuple(tasks)), words, layout, machine.montgomery_bits)
        return replace(image, registers_used=needs[neediest])

    def _expand(self, program: Program, walks: WalkOptions) -> Program:
        riders = max((len(walk.passengers) for walk in program.walks), default=0)
        serial = partial(PointerStages, riders)
        return flatten(program, walks._replace(cycles=self._cycles, serial=serial))

    def _schedule(self, routine: Routine) -> BatchedRoutine:
        return schedule(routine.graph, self.machine, self.scheduler, self.mixed_forms)

    def _cycles(self, routine: Routine) -> float:
        """Of one call, for choosing a strategy. Walks hold no inversion."""
        selects = any(isinstance(location, Choice) for location in routine.graph.locations)
        control = CONTROL_CYCLES.call + (CONTROL_CYCLES.select if selects else 0)
        return self._schedule(routine).cycles + control


@cached(64)
def _reduction(outputs: tuple[Variable, ...]) -> Routine:
    """Leaves a task's outputs in [0, p), which changes nothing in the field."""
    return Routine("reduce", lambda state: state.store(outputs, state.load(outputs)))


def _check_registers(name: str, needed: int) -> None:
    if needed > REGISTERS:
        raise InfeasibleError(
            f"machine: {name} needs {needed} operands, and Carmela's MAC RAM has {REGISTERS}; "
            "a smaller queue_depth or parallel_evaluations needs fewer"
        )


def _check_pointers(program: Program, layout: Layout) -> None:
    """The options that a call can pick must lie at equal distances in the MAC RAM."""
    for task in program.tasks:
        for call in set(task.calls):
            picks = range(1 << task.digit_bits) if call.key_step else [call.index]
            for choice in call.routine.graph.locations:
                if not isinstance(choice, Choice):
                    continue
                first, stride = address_of(Cell(choice, 0), layout)
                if (choice.by == "key") != bool(call.key_step) or any(
                    layout.register(Cell(choice.options[pick], 0)) != first + stride * pick
                    for pick in picks
                ):
                    raise InfeasibleError(
                        f"workload: Carmela's pointer cannot reach each choice of "
                        f"{choice.options[0].name} in {call.routine.name}"
                    )
