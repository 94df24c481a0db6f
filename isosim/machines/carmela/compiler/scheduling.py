"""Chooses a routine's forms and batches, by the cycles that they take on one machine."""

from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from isosim.algorithms.graph import Graph
from isosim.caches import cached
from isosim.machines.carmela.compiler.forms import FORMS, Forms, lower
from isosim.machines.carmela.compiler.packing import Batch, Packer, opcode_of
from isosim.machines.carmela.model.encoding import LANES, Opcode
from isosim.machines.carmela.model.machine import CONTROL_CYCLES, CarmelaMachine
from isosim.strategies.codegen.code import Code

SchedulerName: TypeAlias = Literal["greedy", "list", "search"]

_SHUFFLES = 24
_LEVELS = 5
"""The levels of products that get a form of their own. A tripling has as many."""


class Schedule(NamedTuple):
    cycles: int
    """Of the batches, apart from inversions."""
    code: Code
    batches: list[Batch]


@cached(1024)
def schedule(
    graph: Graph, machine: CarmelaMachine, scheduler: SchedulerName, mixed_forms: bool
) -> Schedule:
    costs: dict[Opcode | None, int] = {
        Opcode(one): CONTROL_CYCLES.issue + machine.cycles(Opcode(one)) for one in LANES
    }

    def packed(code: Code, shuffles: int = 0) -> Schedule:
        packer = Packer(code)
        tries = map(packer.pack, _urgencies(packer.heights(), scheduler, shuffles))
        timed = ((sum(costs.get(opcode_of(code, one), 0) for one in way), way) for way in tries)
        cycles, batches = min(timed)
        return Schedule(cycles, code, batches)

    @lru_cache
    def lowered(forms: Forms | None) -> Schedule:
        return packed(lower(graph, machine.modulus, forms))

    def cycles(forms: Forms) -> int:
        return lowered(forms).cycles

    candidates = [lowered(None)]
    if mixed_forms:
        forms = min(((form,) * _LEVELS for form in FORMS), key=cycles)
        for level in range(min(_LEVELS, 1 + max(Packer(candidates[0].code).heights(), default=0))):
            changed = ((*forms[:level], form, *forms[level + 1 :]) for form in FORMS)
            forms = min(forms, *changed, key=cycles)
        candidates.append(lowered(forms))
    if scheduler == "search":
        candidates = [packed(candidate.code, _SHUFFLES) for candidate in candidates]
    return min(candidates, key=lambda candidate: candidate.cycles)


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
