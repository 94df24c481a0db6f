"""The coprocessor's loops. Each use of the multiplier or of the adder is one cycle."""

from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.models.words import join, split


class WordLoops:
    """Its operations take and give Montgomery residues below 2p, and add to `cycles`."""

    def __init__(self, machine: WordSerialMachine) -> None:
        self.cycles = 0
        self._machine, self._radix = machine, 1 << machine.word_bits
        self._bound = self._split(2 * machine.modulus)
        self._reducer = self._split(
            machine.modulus + 1 if machine.dropped_words else machine.modulus
        )
        self._inverse = pow(-machine.modulus, -1, self._radix)

    def multiply(self, left: int, right: int) -> int:
        """Coarsely integrated operand scanning: a word's row, then a row that cancels a word."""
        dropped, rights, total = self._machine.dropped_words, self._split(right), self._split(0)
        for word in self._split(left):
            total = self._add_row([*total, 0], word, rights, 0)
            # With p ≡ −1, the low word is the quotient, and adding quotient·(p + 1) is enough.
            quotient = total[0]
            if not dropped:
                _, quotient = self._accumulate(quotient, self._inverse, 0, 0)
            total = self._add_row(total, quotient, self._reducer, dropped)[1:]
        return self._join(total)

    def square(self, value: int) -> int:
        """A product of the value with itself: there is no loop of its own for squares."""
        return self.multiply(value, value)

    def add(self, left: int, right: int) -> int:
        """One pass for the sum, and one that subtracts 2p. Both always run."""
        total, _ = self._pass(self._split(left), self._split(right), 1)
        reduced, borrow = self._pass(total, self._bound, -1)
        return self._join(total if borrow else reduced)

    def subtract(self, left: int, right: int) -> int:
        """One pass for the difference, and one that adds 2p. Both always run."""
        difference, borrow = self._pass(self._split(left), self._split(right), -1)
        raised, _ = self._pass(difference, self._bound, 1)
        return self._join(raised if borrow else difference)

    def copy(self, value: int) -> int:
        """One pass through the adder, which adds zero."""
        words, _ = self._pass(self._split(value), self._split(0), 1)
        return self._join(words)

    def _add_row(self, total: list[int], word: int, others: list[int], first: int) -> list[int]:
        """`total` is a word longer than `others`. That word takes the last carry."""
        carry = 0
        for at in range(first, len(others)):
            carry, total[at] = self._accumulate(word, others[at], total[at], carry)
        _, total[-1] = self._accumulate(0, 0, total[-1], carry)
        return total

    def _accumulate(self, left: int, right: int, addend: int, carry: int) -> tuple[int, int]:
        self.cycles += 1
        return divmod(left * right + addend + carry, self._radix)

    def _pass(self, lefts: list[int], rights: list[int], sign: int) -> tuple[list[int], int]:
        words, carry = [], 0
        for left, right in zip(lefts, rights, strict=True):
            self.cycles += 1
            carry, word = divmod(left + sign * right + carry, self._radix)
            words.append(word)
        return words, carry

    def _split(self, value: int) -> list[int]:
        return split(value, self._machine.words, self._machine.word_bits)

    def _join(self, words: list[int]) -> int:
        return join(words, self._machine.word_bits)
