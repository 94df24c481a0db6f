"""The MAC's state machine: a Montgomery product as passes through the multiplier.

The method is finely integrated product scanning (Koç, Acar and Kaliski 1996). The MAC has no
memory but its accumulator, so the quotient's words wait in the result's place.
"""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from isosim.caches import constant


class Source(IntEnum):
    """The operand in the MAC RAM from which a pass takes a word."""

    LEFT = 0
    RIGHT = 1
    RESULT = 2
    REDUCER = 3
    """p, or p + 1 for a friendly prime."""


Word: TypeAlias = tuple[Source, int]


class Pass(NamedTuple):
    """One word operation of one lane. With no `factors` and no `quotient`, it only shifts."""

    factors: tuple[Word, Word] | None = None
    doubled: bool = False
    quotient: int | None = None
    """The result's word that takes the accumulator's low word times −1/p."""
    shifts: tuple[int | None, ...] = ()
    """For each word that then leaves the accumulator, its place in the result, if it has one."""


def operand_passes(words: int, column: int, square: bool) -> Iterator[Pass]:
    """One column of the plain product. A square doubles each mixed term in place of its twin."""
    for low in range(max(0, column - words + 1), min(column, words - 1) + 1):
        high = column - low
        if not square:
            yield Pass(((Source.LEFT, low), (Source.RIGHT, high)))
        elif low <= high:
            yield Pass(((Source.LEFT, low), (Source.LEFT, high)), doubled=low < high)


@constant
def montgomery_passes(words: int, zero_words: int, square: bool) -> tuple[Pass, ...]:
    """With `zero_words` at the low end of p + 1, a quotient word is the accumulator's low word."""
    passes: list[Pass] = []
    last = max(2 * words - 2, words)
    for column in range(last + 1):
        work = list(operand_passes(words, column, square))
        work += (
            Pass(((Source.RESULT, at), (Source.REDUCER, column - at)))
            for at in range(words)
            if max(1, zero_words) <= column - at < words
        )
        shifts: tuple[int | None, ...]
        if column >= words:
            shifts = tuple(range(column - words, words if column == last else column - words + 1))
        elif zero_words:
            shifts = (column,)
        else:
            work += Pass(quotient=column), Pass(((Source.RESULT, column), (Source.REDUCER, 0)))
            shifts = (None,)
        *earlier, final = work or [Pass()]
        passes += *earlier, final._replace(shifts=shifts)
    return tuple(passes)
