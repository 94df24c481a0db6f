"""The strategy ROM as the Verilog holds it: each step, with the length of its routine."""

from itertools import pairwise
from typing import NamedTuple

from isosim.models.image import Image
from isosim.models.words import WordFormat, bits_for


class CallTable(NamedTuple):
    """Every distinct step without its index, so that a word of the ROM need only name a row.

    Thousands of steps differ in little but their index. The table is logic between the ROM and the
    sequencer, and so costs no cycle.
    """

    format: WordFormat
    """That of a row."""
    rows: tuple[int, ...]

    @property
    def bits(self) -> int:
        """Its size."""
        return len(self.rows) * self.format.width


class StrategyRom(NamedTuple):
    """The words of `Image.strategy`, each with the field `length` above its own.

    The simulator finds a routine's end in its last word. The hardware has addressed two more words
    by the time that one arrives, so it is told beforehand.
    """

    format: WordFormat
    words: tuple[int, ...]
    stored_format: WordFormat
    stored: tuple[int, ...]
    """What the memory holds: the same words, or else each one's `index` and `row` of the table."""
    table: CallTable | None = None

    @property
    def bits(self) -> int:
        """Its size, with the table's."""
        return len(self.stored) * self.stored_format.width + (self.table.bits if self.table else 0)


def strategy_rom(image: Image) -> StrategyRom:
    """Routines lie one after the other, so each ends where the next begins."""
    offset, width = image.step_format.fields["entry"]
    # There are thousands of steps, but few distinct ones.
    entries = {word: (word >> offset) % (1 << width) for word in set(image.strategy)}
    bounds = sorted({*entries.values(), *image.routines.values(), len(image.program)})
    lengths = {entry: end - entry for entry, end in pairwise(bounds)}
    steps = image.step_format
    longer = {word: word | lengths[entry] << steps.width for word, entry in entries.items()}
    whole = WordFormat((*steps.widths, ("length", bits_for(max(lengths.values())))))
    words = tuple(map(longer.__getitem__, image.strategy))
    plain = StrategyRom(whole, words, whole, words)
    if not image.is_packed:
        return plain
    # A table saves nothing if few steps are alike.
    return min(plain, _with_call_table(whole, words), key=lambda rom: rom.bits)


def _with_call_table(whole: WordFormat, words: tuple[int, ...]) -> StrategyRom:
    row_format = WordFormat(tuple(field for field in whole.widths if field[0] != "index"))
    offset, bits = whole.fields["index"]
    numbers: dict[int, int] = {}
    packed = {}
    for word in dict.fromkeys(words):
        rest, below = divmod(word, 1 << offset)
        above, index = divmod(rest, 1 << bits)
        packed[word] = numbers.setdefault(above << offset | below, len(numbers)) << bits | index
    short = WordFormat.of(index=bits, row=bits_for(len(numbers) - 1))
    stored = tuple(map(packed.__getitem__, words))
    return StrategyRom(whole, words, short, stored, CallTable(row_format, tuple(numbers)))
