"""Chooses a routine's forms and batches, by the cycles that they take on one machine."""

from collections import Counter
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from isosim.algorithms.graph import Graph
from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.machines.carmela.compiler.forms import FORMS, Forms, Lowered, lower
from isosim.machines.carmela.compiler.packing import Batch, Packer, opcode_of
from isosim.machines.carmela.model.encoding import Opcode
from isosim.machines.carmela.model.machine import CONTROL_CYCLES, CarmelaMachine

SchedulerName: TypeAlias = Literal["greedy", "list", "search"]

_Counts: TypeAlias = frozenset[tuple[Opcode | None, int]]

_SHUFFLES = 24
_LEVELS = 5
"""The levels of products that get a form of their own. A tripling has as many."""


class BatchedRoutine(NamedTuple):
    """A routine's operations in GF(p), and the batches that they run in, in order."""

    cycles: int
    """Of the batches, apart from inversions."""
    code: Code
    batches: list[Batch]


@cached(1024)
def schedule(
    graph: Graph, machine: CarmelaMachine, scheduler: SchedulerName, mixed_forms: bool
) -> BatchedRoutine:
    """The quickest of the packings that this scheduler and these forms allow."""

    def packed(code: Code, shuffles: int = 0) -> BatchedRoutine:
        packings = _packings(code, scheduler, shuffles)
        cycles, batches = min((_cycles(machine, counts), each) for counts, each in packings)
        return BatchedRoutine(cycles, code, batches)

    tried: list[tuple[Lowered, BatchedRoutine]] = []

    def lowered(forms: Forms) -> BatchedRoutine:
        for earlier, batched in tried:
            if earlier.is_also_that_of(forms):
                return batched
        found = lower(graph, machine, forms)
        tried.append((found, packed(found.code)))
        return tried[-1][1]

    def cycles(forms: Forms) -> int:
        return lowered(forms).cycles

    candidates = [packed(lower(graph, machine, forms=None).code)]
    if mixed_forms:
        # Start from the best single form, and then improve one level of products at a time.
        forms = min(((form,) * _LEVELS for form in FORMS), key=cycles)
        for level in range(min(_LEVELS, 1 + max(Packer(candidates[0].code).heights(), default=0))):
            changed = ((*forms[:level], form, *forms[level + 1 :]) for form in FORMS)
            forms = min(forms, *changed, key=cycles)
        candidates.append(lowered(forms))
    if scheduler == "search":
        candidates = [packed(candidate.code, _SHUFFLES) for candidate in candidates]
    return min(candidates, key=lambda candidate: candidate.cycles)


@cached(256)
def frugal_schedule(graph: Graph, machine: CarmelaMachine) -> BatchedRoutine:
    """For a routine whose quickest packing outgrows the MAC RAM: few values wait at a time."""
    code = lower(graph, machine, forms=None, by_level=False).code
    batches = Packer(code).pack([0.0] * len(code.operations), is_frugal=True)
    return BatchedRoutine(_cycles(machine, _counts(code, batches)), code, batches)


@cached(1024)
def _packings(
    code: Code, scheduler: SchedulerName, shuffles: int
) -> list[tuple[_Counts, list[Batch]]]:
    """They depend on no machine. Of those with equally many batches of each kind, one is kept."""
    packer = Packer(code)
    every = sorted(map(packer.pack, _urgencies(packer.heights(), scheduler, shuffles)))
    return list({_counts(code, batches): batches for batches in reversed(every)}.items())


def _counts(code: Code, batches: list[Batch]) -> _Counts:
    return frozenset(Counter(opcode_of(code, batch) for batch in batches).items())


def _cycles(machine: CarmelaMachine, counts: _Counts) -> int:
    return sum(
        count * (CONTROL_CYCLES.issue + machine.cycles(opcode))
        for opcode, count in counts
        if opcode
    )


def _urgencies(heights: list[int], scheduler: SchedulerName, shuffles: int) -> list[list[float]]:
    """Source order, the longest path first, or both and seeded variations of the second."""
    in_order, by_height = [0.0] * len(heights), list(map(float, heights))
    if scheduler != "search":
        return [in_order if scheduler == "greedy" else by_height]
    random, urgencies = Random(0), [in_order, by_height]
    for _ in range(shuffles):
        # Neighbours drift together, as the parts of one product in GF(p²) are best kept together.
        drift, urgency = 0.0, []
        for height in heights:
            drift = random.uniform(0, 1.5) if random.random() < 0.2 else drift
            urgency.append(height + drift)
        urgencies.append(urgency)
    return urgencies
