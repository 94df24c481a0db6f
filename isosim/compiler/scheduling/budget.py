"""Shares a search's steps out over the routines of a program.

Every routine first gets a draft, which is a short search. Plans are made from the drafts' cycles.
Then the routines that matter are searched again. Each gets the steps times the square root of its
stake, which is its share of the run's cycles, weighted by how far its draft is above its bound.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from isosim.algorithms.program import Call, Program, Routine
from isosim.compiler.scheduling.searching import Found

DRAFT_DIVISOR = 64
"""A draft gets this part of the steps."""

_USUAL_GAP, _MOST_GAP = 0.02, 0.04
"""At the usual gap, a routine's stake is its share. A very wide gap mostly shows a weak bound."""

_SHORT_ROUTINE, _LEAST_GAP = 120, 0.005
"""A routine of so few operations counts as having at least this gap, as other forms may beat its
bound. A longer one with no larger gap stays a draft."""


def divisors(program: Program, drafts: dict[Routine, Found]) -> dict[Routine, int]:
    """For each routine that is worth a second search, what the steps are divided by for it."""
    # A loop may end at once or run to its bound, so a routine counts with the larger of its shares.
    early, late = (_shares(program, drafts, to_bounds) for to_bounds in (False, True))
    every = {
        routine: _divisor(draft, max(early[routine], late[routine]))
        for routine, draft in drafts.items()
    }
    return {routine: divisor for routine, divisor in every.items() if divisor < DRAFT_DIVISOR}


def _shares(
    program: Program, drafts: dict[Routine, Found], to_bounds: bool
) -> dict[Routine, float]:
    """Each routine's part of the cycles, if every loop runs once, or else to its bound."""
    spent = Counter[Routine]()
    for task in program.tasks:
        for call, times in visits(task.calls, to_bounds):
            spent[call.routine] += times * call.repeat * drafts[call.routine].cycles
    whole = spent.total() or 1
    return {routine: spent[routine] / whole for routine in drafts}


def visits(calls: Sequence[Call], to_bounds: bool) -> Iterator[tuple[Call, int]]:
    """Each call with how often it is reached. A loop's body ends in a jump backwards."""
    times = [1] * len(calls)
    for end, call in enumerate(calls if to_bounds else ()):
        if call.jump and call.jump.distance <= 0:
            for at in range(end + call.jump.distance, end + 1):
                times[at] = max(times[at], call.jump.most_visits)
    return zip(calls, times, strict=True)


def _divisor(draft: Found, share: float) -> int:
    if _for_stake(share * _MOST_GAP / _USUAL_GAP) == DRAFT_DIVISOR:
        return DRAFT_DIVISOR  # Then the bound need not be worked out.
    if draft.gap <= _LEAST_GAP and len(draft.kept) > _SHORT_ROUTINE:
        return DRAFT_DIVISOR
    return _for_stake(share * min(max(draft.gap, _LEAST_GAP), _MOST_GAP) / _USUAL_GAP)


def _for_stake(stake: float) -> int:
    """The power of two nearest to 1 / √stake. Rounding lets similar designs share searches."""
    divisor = 1
    while divisor < DRAFT_DIVISOR and 2 * stake * divisor**2 < 1:
        divisor *= 2
    return divisor
