"""The parameters of the word-serial core, and what it holds of each modulus."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isosim.models.arithmetic import BASIC_ARITHMETIC, Arithmetic
from isosim.models.jobs import Capacity
from isosim.models.sequencer import SequencerTiming
from isosim.models.words import ceil_div, split

SEQUENCER = SequencerTiming(task=1, step=1, call=1, jump=2)
"""A jump waits for the strategy ROM, whose word comes two cycles after its address."""

LEAST_WORDS = 2
"""An instruction reads its first word while the last word of the one before is being written."""

MOST_MODULI = 2
"""Those of a loadable core: a field's prime, and a group's order."""


class Modulus(NamedTuple):
    """One modulus p, as the hardware reduces by it."""

    value: int
    reducer: int
    """What each word of the quotient is multiplied by: p, or else p + 1 if its lowest word is 0.

    With p + 1, the lowest word of a column's sum is itself the quotient's word.
    """
    used_words: int
    """A bit for each word of the `reducer` that is multiplied."""


@dataclass(frozen=True)
class WordSerialMachine:
    """One multiply-accumulate unit of `word_bits` bits, with the moduli of one workload."""

    primes: tuple[int, ...]
    """The program's modulus, and then any others that its tasks have."""
    word_bits: int = 32
    drops_zero_words: bool = False
    has_one_port: bool = False
    """Otherwise the RAM has two read ports and a write port."""
    arithmetic: Arithmetic = BASIC_ARITHMETIC
    host_cycles: int = 0
    is_paced: bool = False
    """Whether each operation lasts as long as it does in the published coprocessor."""
    capacity: Capacity | None = None
    max_registers: int = 0
    """If it has a `capacity`, and so is loadable."""

    @cached_property
    def prime_bits(self) -> int:
        """Those of the widest modulus."""
        return max(self.primes).bit_length()

    @cached_property
    def words(self) -> int:
        """The length of an operand."""
        return self._operand_words(self.prime_bits)

    @cached_property
    def rounds(self) -> int:
        """The words of a product's Montgomery quotient."""
        return self._quotient_words(self.prime_bits)

    @property
    def built_prime_bits(self) -> int:
        """Those of the widest modulus that the hardware takes."""
        return self.capacity.prime_bits if self.capacity else self.prime_bits

    @property
    def built_words(self) -> int:
        """The words that the RAM has for each register."""
        return self._operand_words(self.built_prime_bits)

    @property
    def built_rounds(self) -> int:
        """The words of the quotient's buffer."""
        return self._quotient_words(self.built_prime_bits)

    @property
    def built_moduli(self) -> int:
        """How many the hardware takes."""
        return MOST_MODULI if self.capacity else len(self.primes)

    @property
    def montgomery_bits(self) -> int:
        """The machine holds x as x·2^montgomery_bits modulo p."""
        return self.rounds * self.word_bits

    @cached_property
    def moduli(self) -> tuple[Modulus, ...]:
        """One for each of the `primes`."""
        return tuple(map(self._modulus, self.primes))

    def modulus_table(self) -> list[int]:
        """For each modulus: its words, its reducer's, and one less than −1/p modulo a word.

        The quotient's word is then a product plus the accumulator, as every other sum is.
        """
        words, radix, table = self.built_words, 1 << self.word_bits, []
        for value, reducer, _ in self.moduli:
            table += [*split(value, words, self.word_bits), *split(reducer, words, self.word_bits)]
            table.append(pow(-value, -1, radix) - 1)
        return table

    def _modulus(self, value: int) -> Modulus:
        if not self.drops_zero_words:
            return Modulus(value, value, (1 << self.words) - 1)
        reducer = value if (value + 1) % (1 << self.word_bits) else value + 1
        words = split(reducer, self.words, self.word_bits)
        return Modulus(value, reducer, sum(1 << at for at, word in enumerate(words) if word))

    def _operand_words(self, prime_bits: int) -> int:
        """Without guard bits, a sum needs its sign until it is corrected."""
        bits = prime_bits + max(2, self.arithmetic.guard_bits + 1)
        return max(LEAST_WORDS, ceil_div(bits, self.word_bits))

    def _quotient_words(self, prime_bits: int) -> int:
        """So many that any product, or sum of two, ends below 2p with no final subtraction."""
        spare_bits = 2 * (self.arithmetic.guard_bits + 1) + self.arithmetic.sums_products
        return max(LEAST_WORDS, ceil_div(prime_bits + spare_bits, self.word_bits))
