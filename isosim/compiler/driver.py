"""From a program to an image, for any machine that a `Target` describes.

It runs the passes in the order of docs/architecture.md. Each is pure, and cached by its inputs.
"""

import itertools
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from isosim.algorithms.addition_chains import ChainFinder, window_chain
from isosim.algorithms.graph import Graph
from isosim.algorithms.program import Program, Routine
from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.compiler.control import flatten, refuse_tests
from isosim.compiler.conversion import with_conversions
from isosim.compiler.linking import link
from isosim.compiler.lowering import Lowering, LoweringOptions
from isosim.compiler.placement import place
from isosim.compiler.registers.allocation import (
    Allocation,
    RegisterPool,
    allocate,
    allocate_under_pressure,
)
from isosim.compiler.registers.layout import Layout, check_addressing, lay_out
from isosim.compiler.registers.liveness import idle_registers
from isosim.compiler.scheduling.analysis import Analysis
from isosim.compiler.scheduling.budget import DRAFT_DIVISOR, divisors, visits
from isosim.compiler.scheduling.schedule import Optimiser, Schedule, Scheduler, scheduling_problem
from isosim.compiler.scheduling.searching import Found, Search, find, find_all, refined
from isosim.compiler.target import Encoder, Target
from isosim.errors import InfeasibleError, InputError
from isosim.models.image import Image
from isosim.models.opcodes import Kind
from isosim.models.sequencer import SequencerTiming
from isosim.models.timing import Datapath
from isosim.strategies.expansion import WalkOptions, walk_trees


class Compilation(NamedTuple):
    """An image, and what it was made from."""

    image: Image
    source: Program
    program: Program
    """With calls in place of its walks."""
    schedules: Mapping[Routine, Schedule]
    """Empty for a machine that does one thing at a time."""
    cycles: Mapping[Routine, int]
    walks: WalkOptions
    sequencer: SequencerTiming

    def routines(self) -> dict[str, Routine]:
        """By their names in the image."""
        image = self.image
        by_entry = {
            image.step(address).entry: call.routine
            for task in self.program.tasks
            if task.calls
            for address, call in enumerate(task.calls, start=image.tasks[task.name].first_step)
        }
        return {name: by_entry[entry] for name, entry in image.routines.items()}

    def analysis(self) -> Analysis:
        """The schedules and the strategies that are in the image."""
        scheduled = self.routines().items() if self.schedules else ()
        schedules = {name: self.schedules[routine] for name, routine in scheduled}
        return Analysis(schedules, walk_trees(self.source, self.walks))

    def planned_cycles(self) -> list[int]:
        """Each task's, with its loops run once and to their bounds. Only choices rest on them."""
        step, each_call = self.sequencer.step, self.sequencer.call
        return [
            sum(
                times * (step + call.repeat * (each_call + self.cycles[call.routine]))
                for call, times in visits(task.calls, to_bounds)
            )
            for task in self.program.tasks
            for to_bounds in (False, True)
        ]


class _PressureError(InfeasibleError):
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
    encoder_for: Callable[[int], Encoder] | None = None
    """If the register file is cut down to the registers that are used: that core's encoder."""

    def compile(self, program: Program, walks: WalkOptions) -> Compilation:
        """Raises `InfeasibleError` if the program does not fit the register file.

        One that does not fit as it is gets walks of smaller routines. If that is not enough,
        routines borrow idle variables' registers, and last of all keep fewer values in flight.
        """
        if not self.target.tests:
            refuse_tests(program)
        fastest = walks._replace(cycles=self.cycles)
        try:
            return self._compile(program, fastest)
        except _PressureError as shortage:
            # Only now is it known what the variables leave: plan again, with routines that fit.
            fitting = partial(self._fitting_cycles, shortage.scratch_base)
        with suppress(InfeasibleError):
            return self._compile(program, walks._replace(cycles=fitting))
        return self._compile(program, fastest, is_tight=True)

    def _compile(self, source: Program, walks: WalkOptions, is_tight: bool = False) -> Compilation:
        target, program = self.target, flatten(source, walks)
        # The conversion of the outputs also reduces them.
        if target.montgomery_bits or target.arithmetic.guard_bits:
            program = with_conversions(program, target.montgomery_bits)
        constants = (self._code(routine).constants for routine in program.routines)
        parts = target.arithmetic.parts
        layout = lay_out(program, itertools.chain.from_iterable(constants), parts=parts)
        check_addressing(program, layout)
        options, pool = self._schedules(program), RegisterPool(layout, target.banks)
        if is_tight:
            allocations = self._allocate_tightly(program, options, pool)
        else:
            allocations = {routine: self._allocate(options[routine], pool) for routine in options}
        depth = self._depth(allocations, layout, bool(source.walks) and walks.queue_depth > 1)
        encode = self.encoder_for(depth) if self.encoder_for else target.encode
        words = {routine: _words(found, layout, encode) for routine, found in allocations.items()}
        image = replace(link(program, words, layout, target.montgomery_bits), registers_used=depth)
        schedules = {routine: found.schedule for routine, found in allocations.items()}
        cycles = {routine: schedule.cycles for routine, schedule in schedules.items()}
        return Compilation(image, source, program, schedules, cycles, walks, target.sequencer)

    def _allocate_tightly(
        self, program: Program, options: dict[Routine, list[Schedule | Found]], pool: RegisterPool
    ) -> dict[Routine, Allocation]:
        """Each routine borrows idle registers, and gives up cycles if it still does not fit."""
        fastest = {routine: _as_schedule(options[routine][0]) for routine in options}
        codes = {routine: schedule.code for routine, schedule in fastest.items()}
        # Even if the state alone is too large, the error has to name a number that is enough.
        aim, allocations = max(self.target.registers, pool.layout.scratch_base), {}
        for routine, idle in idle_registers(program, codes, pool.layout).items():
            larger = pool._replace(borrowed=idle)
            found = self._allocate(options[routine], larger)
            if found.depth > aim:
                found = allocate_under_pressure(fastest[routine], larger, aim, self._reschedule)
            allocations[routine] = found
        return allocations

    def _depth(self, allocations: dict[Routine, Allocation], layout: Layout, queues: bool) -> int:
        """That of the smallest register file that holds them all, if the target's does."""
        depths = {routine: allocation.depth for routine, allocation in allocations.items()}
        depth, parts = max(depths.values(), default=layout.scratch_base), layout.parts
        if not depths or depth <= self.target.registers:
            return parts * depth
        deepest = max(depths, key=depths.__getitem__)
        holder = deepest.name if depth > layout.scratch_base else "the workload's state"
        hint = "; a smaller queue_depth needs fewer" if queues else ""
        message = (
            f"registers: {holder} needs {parts * depth}, not {parts * self.target.registers}{hint}"
        )
        raise _PressureError(message, layout.scratch_base)

    def _allocate(self, options: list[Schedule | Found], pool: RegisterPool) -> Allocation:
        """The first that fits, or else the last."""
        for option in options:
            allocation = allocate(_as_schedule(option), pool)
            if allocation.depth <= self.target.registers:
                break
        return allocation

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
        can_gain = scheduler.steps or type(scheduler) is not Optimiser
        finals = self._find_each(divisors(program, drafts), scheduler) if can_gain else {}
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
        # Leaving out what does not matter to a routine lets the designs of a sweep share its code.
        options = self._lowering_options if routine.graph.raises else self._options_without_powers
        if routine.graph.tests:
            options = options._replace(montgomery_bits=self.target.montgomery_bits)
        return _lower(routine.graph, self.target.lowering, options)

    @cached_property
    def _lowering_options(self) -> LoweringOptions:
        searches = isinstance(self.scheduler, Optimiser)
        options = LoweringOptions(self.modulus, self.chain, self.target.instructions)
        return options._replace(shares_values=searches, leaves_choices=searches)

    @cached_property
    def _options_without_powers(self) -> LoweringOptions:
        options = self._lowering_options
        opcodes = tuple(one for one in options.instructions.opcodes if one.kind is not Kind.INVERT)
        instructions = options.instructions._replace(opcodes=opcodes)
        return options._replace(chain=window_chain, instructions=instructions)

    def cycles(self, routine: Routine) -> float:
        """Those of one call, by the routine's first schedule."""
        sequencer = self.target.sequencer
        return self._draft(routine).cycles + sequencer.step + sequencer.call

    def _fitting_cycles(self, scratch_base: int, routine: Routine) -> float:
        fits = scratch_base + _as_schedule(self._draft(routine)).scratch <= self.target.registers
        return self.cycles(routine) if fits else math.inf


@cached(1024)
def _lower(graph: Graph, lowering: type[Lowering], options: LoweringOptions) -> Code:
    return lowering(options).lower(graph)


@cached(1024)
def _schedule(code: Code, datapath: Datapath, scheduler: Scheduler) -> Schedule:
    return Schedule(code, scheduler(scheduling_problem(code, datapath)), datapath)


def _as_schedule(option: Schedule | Found) -> Schedule:
    return option.schedule if isinstance(option, Found) else option


@cached(1024)
def _words(allocation: Allocation, layout: Layout, encode: Encoder) -> tuple[int, ...]:
    encoded = encode(place(allocation, layout))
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
