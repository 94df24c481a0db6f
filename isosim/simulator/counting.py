"""Counts a run's events from the words of its routines, on a machine with a word for each cycle.

A routine does the same in every call. So its words are read once, and each count is multiplied by
the calls that the engine counted.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from isosim.kernel import execute
from isosim.models.image import Image
from isosim.models.technologies.energy import WORDS
from isosim.models.words import Field
from isosim.simulator.engine import RoutineUse
from isosim.simulator.native import packed_words

_NO_FIELD = Field(0, 0)


class Probe(NamedTuple):
    """Counts the cycles for which some codes of a field keep hardware busy."""

    field: Field
    codes: tuple[int, int] = (1, 1)
    """The least and the greatest."""
    cycles: int = 1
    """Those of one such word. Where they overlap on one piece of hardware, they count once."""
    takers: Sequence[int] = (0,)
    """The pieces of hardware that take a routine's words in turn, numbered from 0."""


def count_events(
    image: Image, probes: Mapping[str, Probe], uses: Sequence[RoutineUse], stall: Field = _NO_FIELD
) -> dict[str, float]:
    """Each probe's count, and the `WORDS` that are fetched, in all of these calls.

    A word with its `stall` bit set stands for as many idle cycles as the bits below that say.
    """
    calls = [(use.entry, use.calls, use.cycles) for use in uses]
    words, counts = execute.count(*packed_words(image.program), stall, [*probes.values()], calls)
    return {WORDS: words, **dict(zip(probes, counts, strict=True))}
