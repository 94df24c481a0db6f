"""The strategy ROM as the Verilog holds it: each step, with the length of its routine."""

from itertools import pairwise
from typing import NamedTuple

from isosim.models.image import Image
from isosim.models.words import WordFormat, bits_for


class StrategyRom(NamedTuple):
    """The words of `Image.strategy`, each with the field `length` above its own.

    The simulator finds a routine's end in its last word. The hardware has addressed two more words
    by the time that one arrives, so it is told beforehand.
    """

    format: WordFormat
    words: tuple[int, ...]

    @property
    def bits(self) -> int:
        """Its size."""
        return len(self.words) * self.format.width


def strategy_rom(image: Image) -> StrategyRom:
    """Routines lie one after the other, so each ends where the next begins."""
    offset, width = image.step_format.fields["entry"]
    # There are thousands of steps, but few distinct ones.
    entries = {word: (word >> offset) % (1 << width) for word in set(image.strategy)}
    bounds = sorted({*entries.values(), *image.routines.values(), len(image.program)})
    lengths = {entry: end - entry for entry, end in pairwise(bounds)}
    steps = image.step_format
    longer = {word: word | lengths[entry] << steps.width for word, entry in entries.items()}
    return StrategyRom(
        WordFormat((*steps.widths, ("length", bits_for(max(lengths.values()))))),
        tuple(map(longer.__getitem__, image.strategy)),
    )
