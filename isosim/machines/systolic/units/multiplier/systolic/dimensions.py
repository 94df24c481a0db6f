"""The sizes and the constants of the systolic arrays."""

from dataclasses import dataclass
from typing import Literal

from isosim.errors import InfeasibleError
from isosim.machines.systolic.units.parts.tiling import Tiling, tiling
from isosim.models.technologies.technology import Technology
from isosim.models.words import operand_words, split

MAX_DEPTH = 2


@dataclass(frozen=True)
class ArrayDimensions:
    """Rows of processing elements, with one element for each word of `radix_bits`."""

    modulus: int
    multipliers: int
    radix_bits: int
    zero_words: Literal["keep", "drop"]
    multiplier_depth: int = 1

    def __post_init__(self) -> None:
        if self.multipliers % 2:
            raise InfeasibleError("multipliers: must be even, as each array holds two")
        if self.multiplier_depth > MAX_DEPTH:
            raise InfeasibleError(
                f"multiplier_depth: at most {MAX_DEPTH} for systolic arrays, whose next quotient "
                "is due two cycles after the last"
            )

    @property
    def arrays(self) -> int:
        """Each counts as two multipliers."""
        return self.multipliers // 2

    @property
    def words(self) -> int:
        """The processing elements of an array."""
        return operand_words(self.modulus, self.radix_bits)

    @property
    def montgomery_bits(self) -> int:
        """Each round divides by one word."""
        return self.words * self.radix_bits

    @property
    def inverse(self) -> int:
        """−1/p modulo the radix. A round's quotient is the sum's lowest word times this."""
        return pow(-self.modulus, -1, 1 << self.radix_bits)

    @property
    def is_friendly(self) -> bool:
        """Whether p is −1 modulo the radix, so that the quotient needs no product."""
        return self.inverse == 1

    @property
    def reducer(self) -> int:
        """What the elements multiply by the quotient: all but the lowest word of p, or of p + 1."""
        return (self.modulus + self.is_friendly) >> self.radix_bits

    @property
    def reducing_elements(self) -> int:
        """The elements of an array that have a multiplier for their word of the reducer."""
        return self.words if self.zero_words == "keep" else self.nonzero_words

    @property
    def reducer_words(self) -> list[int]:
        """One for each element, from the lowest."""
        return split(self.reducer, self.words, self.radix_bits)

    @property
    def nonzero_words(self) -> int:
        """Those of the reducer."""
        return sum(map(bool, self.reducer_words))

    def tiling(self, technology: Technology) -> Tiling:
        """At depth 2 an element multiplies a cycle before it adds, which costs no cycle."""
        deep = self.multiplier_depth > 1
        return tiling(technology, self.radix_bits)._replace(hold_products=deep)
