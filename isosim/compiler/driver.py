"""From a program to an image, for any machine that a `Target` describes.

Walks become calls, routines are lowered to GF(p) and scheduled, values get registers, the machine
encodes the operations, and the words are linked. Each step is pure, and cached by its inputs.
"""

import itertools
import math
import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from isosim.algorithms.addition_chains import ChainFinder, window_chain
from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Program, Routine
from isosim.caches import cached
from isosim.compiler.code import Code, Constant
from isosim.compiler.control import flatten, refuse_tests
from isosim.compiler.conversion import with_conversions
from isosim.compiler.linking import link
from isosim.compiler.lowering import Lowering
from isosim.compiler.placement import place
from isosim.compiler.registers.allocation import Housed, Room, house, squeeze
from isosim.compiler.registers.layout import Layout, check_addressing, lay_out
from isosim.compiler.registers.liveness import idle_registers
from isosim.compiler.scheduling.analysis import Analysis
from isosim.compiler.scheduling.budget import DRAFT_DIVISOR, divisors
from isosim.compiler.scheduling.schedule import Optimiser, Schedule, Scheduler, scheduling_problem
from isosim.compiler.scheduling.searching import Found, Search, find, find_all, refined
from isosim.compiler.target import Target
from isosim.errors import InfeasibleError, InputError
from isosim.models.image import Image
from isosim.models.timing import Datapath
from isosim.strategies.expansion import WalkOptions, walk_trees


class Compilation(NamedTuple):
    """An image, and what it was made from."""

    image: Image
    program: Program
    """With calls in place of its walks."""
    schedules: Mapping[Routine, Schedule]
    walks: WalkOptions


class _CrowdedError(InfeasibleError):
    def __init__(self, message: str, scratch_base: int = 0) -> None:
        super().__init__(message)
        self.scratch_base = scratch_base


@dataclass(frozen=True)
class Compiler:
    """Compiles programs over GF(modulus) for one machine."""

    target: Target
    modulus: int
    scheduler: Scheduler
    chain: ChainFinder = window_chain
    """For powers, and for inversions on a machine without a unit for them."""

    def compile(self, program: Program, walks: WalkOptions) -> Compilation:
        """Raises `InfeasibleError` if the program does not fit the register file.

        One that does not fit as it is gets walks of smaller routines. If that is not enough,
        routines borrow idle variables' registers, and last of all keep fewer values in flight.
        """
        if not self.target.tests:
            refuse_tests(program)
        fastest = walks._replace(cycles=self._cycles)
        try:
            return self._compile(program, fastest)
        except _CrowdedError as crowded:
            # Only now is it known what the variables leave: plan again, with routines that fit.
            fitting = partial(self._fitting_cycles, crowded.scratch_base)
        with suppress(InfeasibleError):
            return self._compile(program, walks._replace(cycles=fitting))
        return self._compile(program, fastest, is_tight=True)

    def analyse(self, program: Program, walks: WalkOptions) -> Analysis:
        """The schedules and the strategies that `compile` puts into the image."""
        image, expanded, schedules, planned = self.compile(program, walks)
        by_entry = {
            image.step(address).entry: schedules[call.routine]
            for task in expanded.tasks
            if task.calls
            for address, call in enumerate(task.calls, start=image.tasks[task.name].first_step)
        }
        routines = {name: by_entry[entry] for name, entry in image.routines.items()}
        return Analysis(routines, walk_trees(program, planned))

    def _compile(self, program: Program, walks: WalkOptions, is_tight: bool = False) -> Compilation:
        target = self.target
        has_walks = bool(program.walks)
        program = flatten(program, walks)
        if target.montgomery_bits:
            program = with_conversions(program, target.montgomery_bits)
        constants = (_constants(self._code(routine)) for routine in program.routines)
        layout = lay_out(program, itertools.chain.from_iterable(constants))
        check_addressing(program, layout)
        options = self._schedules(program)
        idle = {}
        if is_tight:
            codes = {routine: _as_schedule(options[routine][0]).code for routine in options}
            idle = idle_registers(program, codes, layout)
        housed = {
            routine: self._house(schedules, Room(layout, target.banks, idle.get(routine, ())))
            for routine, schedules in options.items()
        }
        if is_tight:
            # Even if the state alone is too large, the error has to name a number that is enough.
            aim = max(target.registers, layout.scratch_base)
            for routine, found in housed.items():
                if found.depth > aim:
                    room = Room(layout, target.banks, idle[routine])
                    housed[routine] = self._squeeze(options[routine][0], room, aim)
        deepest = max(housed, key=lambda routine: housed[routine].depth, default=None)
        depth = layout.scratch_base if deepest is None else housed[deepest].depth
        if deepest and depth > target.registers:
            holder = deepest.name if depth > layout.scratch_base else "the workload's state"
            # Only a workload with walks has these keys.
            hint = (
                "; a smaller queue_depth needs fewer" if has_walks and walks.queue_depth > 1 else ""
            )
            message = f"registers: {holder} needs {depth}, not {target.registers}{hint}"
            raise _CrowdedError(message, layout.scratch_base)
        words = {routine: _words(found, layout, target) for routine, found in housed.items()}
        image = replace(link(program, words, layout, target.montgomery_bits), registers_used=depth)
        schedules = {routine: found.schedule for routine, found in housed.items()}
        return Compilation(image, program, schedules, walks)

    def _house(self, options: list[Schedule | Found], room: Room) -> Housed:
        """The first that fits, or else the last."""
        for option in options:
            housed = house(_as_schedule(option), room)
            if housed.depth <= self.target.registers:
                break
        return housed

    def _squeeze(self, option: Schedule | Found, room: Room, depth: int) -> Housed:
        return squeeze(_as_schedule(option), room, depth, self._reschedule)

    def _reschedule(self, code: Code) -> Schedule:
        scheduler, datapath = self.scheduler, self.target.datapath
        if not isinstance(scheduler, Optimiser):
            return Schedule(code, scheduler(scheduling_problem(code, datapath)), datapath)
        return refined(find(Search(code, datapath, scheduler.steps, scheduler.seed)), scheduler)

    def _schedules(self, program: Program) -> dict[Routine, list[Schedule | Found]]:
        """For each routine, the schedules to choose from, the fastest first."""
        scheduler = self.scheduler
        if not isinstance(scheduler, Optimiser):
            return {routine: [self._draft(routine)] for routine in program.routines}
        drafts = self._find_each(dict.fromkeys(program.routines, DRAFT_DIVISOR), scheduler)
        finals = self._find_each(divisors(program, drafts), scheduler)
        options: dict[Routine, list[Schedule | Found]] = {}
        for routine, draft in drafts.items():
            options[routine] = [draft]
            if routine in finals:
                options[routine].insert(0, refined(finals[routine], scheduler))
                options[routine].sort(key=lambda option: option.cycles)
        return options

    def _find_each(self, parts: dict[Routine, int], optimiser: Optimiser) -> dict[Routine, Found]:
        searches = [self._search(routine, optimiser, part) for routine, part in parts.items()]
        return dict(zip(parts, find_all(searches), strict=True))

    def _search(self, routine: Routine, optimiser: Optimiser, divisor: int) -> Search:
        steps = optimiser.steps // divisor
        return Search(self._code(routine), self.target.datapath, steps, optimiser.seed)

    def _draft(self, routine: Routine) -> Schedule | Found:
        if isinstance(self.scheduler, Optimiser):
            return find(self._search(routine, self.scheduler, DRAFT_DIVISOR))
        return _schedule(self._code(routine), self.target.datapath, self.scheduler)

    def _code(self, routine: Routine) -> Code:
        target, searches = self.target, isinstance(self.scheduler, Optimiser)
        lowering = target.flexible_lowering if searches else target.lowering
        # Leaving the bits out where they do not matter lets the designs of a sweep share the code.
        montgomery_bits = target.montgomery_bits if routine.graph.tests else 0
        inverts = target.datapath.invert is not None
        return _lower(routine.graph, self.modulus, lowering, self.chain, inverts, montgomery_bits)

    def _cycles(self, routine: Routine) -> float:
        sequencer = self.target.sequencer
        return self._draft(routine).cycles + sequencer.step + sequencer.call

    def _fitting_cycles(self, scratch_base: int, routine: Routine) -> float:
        fits = scratch_base + _as_schedule(self._draft(routine)).scratch <= self.target.registers
        return self._cycles(routine) if fits else math.inf


@cached(512)
def _lower(
    graph: Graph,
    modulus: int,
    kind: type[Lowering],
    chain: ChainFinder,
    inversion_unit: bool,
    montgomery_bits: int,
) -> Code:
    lowering = kind(modulus, inversion_unit)
    lowering.chain, lowering.montgomery_bits = chain, montgomery_bits
    return lowering.lower(graph)


@cached(512)
def _constants(code: Code) -> list[Constant]:
    return code.constants()


@cached(1024)
def _schedule(code: Code, datapath: Datapath, scheduler: Scheduler) -> Schedule:
    return Schedule(code, scheduler(scheduling_problem(code, datapath)), datapath)


def _as_schedule(option: Schedule | Found) -> Schedule:
    return option.schedule if isinstance(option, Found) else option


@cached(1024)
def _words(housed: Housed, layout: Layout, target: Target) -> tuple[int, ...]:
    encoded = target.encode(place(housed, layout))
    words = tuple(encoded) if isinstance(encoded, Iterable) else ()
    if not words or not all(issubclass(kind, int) for kind in set(map(type, words))):
        raise _not_words(words or encoded)
    if min(words) < 0:
        raise _not_words(min(words))
    return words


def _not_words(found: object) -> InputError:
    return InputError(
        "machine: encode must give a routine one or more words, each an integer from 0 up, "
        f"and gave {reprlib.repr(found)}"
    )
