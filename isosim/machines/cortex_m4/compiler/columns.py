"""Sums word products by column, with no carry chain.

UMAAL adds two words to a product and cannot overflow. So each product absorbs two words of its
column, and leaves one there and one in the next.
"""

from collections import defaultdict
from collections.abc import Sequence

from isosim.machines.cortex_m4.compiler.writer import Writer
from isosim.machines.cortex_m4.model.thumb import Mnemonic, Register


class Columns:
    """A long sum in memory, and the words of it that are in registers."""

    def __init__(self, writer: Writer, memory: Register, filled: range = range(0)) -> None:
        self._writer, self._memory = writer, memory
        self._filled = set(filled)
        self._words: dict[int, list[Register]] = defaultdict(list)
        self._carry_into: int | None = None

    def open(self, column: int) -> None:
        """Loads what earlier rows left in the column."""
        if column in self._filled:
            self._filled.remove(column)
            self._words[column].append(self._writer.load(self._memory, column))

    def multiply(self, column: int, pairs: Sequence[tuple[Register, Register]]) -> None:
        """Adds each pair's product to the column. The high halves go to the next column."""
        writer, words = self._writer, self._words[column]
        for done, pair in enumerate(pairs):
            # UMULL needs no zeros, and is safe while the later products can absorb its extra word.
            if len(words) < len(pairs) - done:
                low, high = writer.take(), writer.take()
                writer.emit(Mnemonic.UMULL, low, high, *pair)
            else:
                low, high = (words.pop(0) if words else writer.constant(0) for _ in range(2))
                writer.emit(Mnemonic.UMAAL, low, high, *pair)
            words.insert(0, low)
            self._words[column + 1].append(high)

    def word(self, column: int) -> Register:
        """The register of a column that is down to one word."""
        (register,) = self._words[column]
        return register

    def remove(self, column: int) -> Register:
        """Takes a column that is down to one word out of the sum, and gives its register."""
        (register,) = self._words.pop(column)
        return register

    def close(self, column: int, place: tuple[Register, int] | None = None) -> None:
        """Stores the column in the sum, or in `place`.

        A word that no product absorbed is added through the carry flag, which then waits for the
        next column, even if that belongs to a later row.
        """
        total, *rest = self._words.pop(column)
        if rest or self._carry_into == column:
            assert len(rest) < 2
            assert self._carry_into in (None, column)
            mnemonic = Mnemonic.ADDS if self._carry_into is None else Mnemonic.ADCS
            self._writer.emit(mnemonic, total, total, rest[0] if rest else 0)
            self._writer.release(rest)
            self._carry_into = column + 1
        self._writer.store(total, *(place or (self._memory, column)))
        self._filled.add(column)

    def end_row(self) -> None:
        """Stores every column that is still in registers."""
        for column in sorted(self._words):
            self.open(column)
            self.close(column)
