"""The table that the MAC's state machine walks: one word of control signals for each pass."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from isosim.machines.carmela.model.encoding import PRODUCTS, Opcode
from isosim.machines.carmela.model.machine import CORRECTIONS, CarmelaMachine
from isosim.machines.carmela.model.microcode import Pass, Source, montgomery_passes
from isosim.models.words import WordFormat, bits_for, join


class Signals(NamedTuple):
    """What one pass does. A sweep is a run of passes that adds two whole registers."""

    left_index: int
    """The left operand's word. The one above the register's top is zero."""
    right_index: int
    """The right operand's word. Above the register's top lie the `Constants`."""
    reads_result: bool = False
    """The left operand comes from the result's register."""
    squares: bool = False
    """The right operand comes from the left register."""
    left_signed: bool = False
    right_signed: bool = False
    forwards: bool = False
    """The left operand is the low word of the last pass's sum, which is not in the RAM yet."""
    multiplies: bool = False
    doubles: bool = False
    towards_zero: bool = False
    """Subtracts, unless the last sweep's result was negative."""
    conditional: bool = False
    """Adds nothing, unless the last sweep's result was negative or the pass's test holds."""
    tests: bool = False
    fresh: bool = False
    """The accumulator counts as zero."""
    accumulates: bool = True
    """The sum becomes the accumulator."""
    shifts: bool = False
    """It does so without its low word."""
    writes: bool = False
    """The sum's low word goes to the word `place` of the result's register."""
    place: int = 0
    last: bool = False


class Constants(NamedTuple):
    """Where the constants of the prime start among the words that `right_index` reaches."""

    modulus: int
    reducer: int
    """p + 1 if it ends in zero words, and otherwise p."""
    inverse: int
    """−1/p, modulo a word."""
    zero: int


class PassTable:
    """The passes of the opcodes that one program uses, one opcode after the other."""

    def __init__(self, machine: CarmelaMachine, opcodes: Iterable[Opcode]) -> None:
        self._machine, words, bits = machine, machine.core_words, machine.mac_bits
        self._at = Constants(words, 2 * words, 3 * words, 3 * words + 1)
        self.constant_words = self._at.zero + 1 - words
        self.constant_rows = [
            machine.modulus,
            machine.reducer,
            pow(-machine.modulus, -1, 1 << bits),
        ]
        """The values of `Constants`, which a loadable core keeps in the MAC RAM's last rows."""
        self.constants = join(self.constant_rows, machine.core_bits)
        """The same as one number."""
        indices = dict.fromkeys(Signals._fields, 1)
        indices |= {"left_index": words, "right_index": self._at.zero, "place": words - 1}
        if machine.capacity:
            indices |= {"right_index": words, "right_row": len(self.constant_rows)}
        self.format = WordFormat.of(**{name: bits_for(most) for name, most in indices.items()})
        products = sum(len(montgomery_passes(words, 0, square)) for square in (False, True))
        self.depth = products + words * (2 + CORRECTIONS)
        """The most passes that any prime needs: of both products, a sum, a test and a reduction."""
        self.entries: dict[Opcode, int] = {}
        """The address of each opcode's first pass."""
        self.words: list[int] = []
        for opcode in sorted(opcodes):
            self.entries[opcode] = len(self.words)
            passes = _chained(list(self._passes(opcode)))
            self.words += map(self._packed, passes)

    def _packed(self, signals: Signals) -> int:
        fields, words = signals._asdict(), self._machine.core_words
        if self._machine.capacity:
            # Its MAC has no constant but the zero above a register. Row 0 is the lane's own.
            is_zero = signals.right_index == self._at.zero
            row, index = (0, words) if is_zero else divmod(signals.right_index, words)
            fields |= {"right_row": row, "right_index": index}
        return self.format.pack(**fields)

    def _passes(self, opcode: Opcode) -> Iterator[Signals]:
        words, at = range(self._machine.words), self._at
        if opcode in PRODUCTS:
            yield from map(self._product_pass, self._machine.passes(opcode))
        elif opcode is Opcode.ADD:
            yield from _sweep(Signals(word, word) for word in words)
        elif opcode is Opcode.TEST:
            zero = self._machine.core_words
            yield from _sweep(Signals(zero, word, conditional=True, tests=True) for word in words)
        else:
            # A copy finds the sign. Then [−2p, 2p) goes into [−p, p), and that into [0, p).
            yield from _sweep(Signals(word, at.zero) for word in words)
            by_p = [Signals(word, at.modulus + word, reads_result=True) for word in words]
            yield from _sweep(signals._replace(towards_zero=True) for signals in by_p)
            yield from _sweep(signals._replace(conditional=True) for signals in by_p)

    def _product_pass(self, step: Pass) -> Signals:
        words, at, zero = self._machine.words, self._at, self._machine.core_words
        if step.quotient is not None:
            # The accumulator's low word times −1/p, beside the accumulator, which stays as it is.
            signals = Signals(zero, at.inverse, forwards=True, fresh=True, accumulates=False)
            return signals._replace(multiplies=True, writes=True, place=step.quotient)
        signals = Signals(zero, at.zero)
        if step.factors:
            (left, low), (right, high) = step.factors
            signals = Signals(
                left_index=low,
                right_index=at.reducer + high if right is Source.REDUCER else high,
                reads_result=left is Source.RESULT,
                squares=right is Source.LEFT,
                left_signed=left is Source.LEFT and low == words - 1,
                right_signed=right is not Source.REDUCER and high == words - 1,
            )
        # Only the last pass shifts twice, and the MAC knows that it writes the top word too.
        place = step.shifts[0] if step.shifts else None
        return signals._replace(
            multiplies=True,
            doubles=step.doubled,
            shifts=bool(step.shifts),
            writes=place is not None,
            place=place or 0,
        )


def _sweep(passes: Iterable[Signals]) -> Iterator[Signals]:
    """From the lowest word up, each word of the sum is written, and its carry stays."""
    for word, signals in enumerate(passes):
        yield signals._replace(fresh=word == 0, shifts=True, writes=True, place=word)


def _chained(passes: list[Signals]) -> list[Signals]:
    """Marks the two ends of a batch, and each pass that reads what the one before it writes."""
    chained = [passes[0]._replace(fresh=True)]
    for before, signals in pairwise(passes):
        is_on_its_way = before.writes and before.place == signals.left_index
        forwards = signals.forwards or (signals.reads_result and is_on_its_way)
        chained.append(signals._replace(forwards=forwards))
    chained[-1] = chained[-1]._replace(last=True)
    return chained
