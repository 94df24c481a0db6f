"""The sizes and the constants of the pipelined multiplier.

A product takes one round for each digit of its left operand. The low zeros of p + 1 cost no DSP
blocks. If there are enough of them, each quotient digit has `lag` rounds in which to take effect,
and the reduction feeds back into the product. Otherwise the quotient is a third product.
"""

from dataclasses import dataclass
from functools import cached_property

from isosim.machines.systolic.units.parts.tiling import Tiling, karatsuba_squares, pipelined_tiling
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div, low_zeros

# At depth 1 a round takes three cycles: its products, their sum, and the accumulation.
_ROUND_CYCLES_BESIDE_DEPTH = 2

# A level of Karatsuba's method takes a cycle for the sums of the halves, and two to join the parts.
_KARATSUBA_CYCLES = 3

# A digit is at least as wide as the carries between words.
_MIN_DIGIT_BITS = 5

_MAX_DIGIT_BITS = (85, 94, 184)
"""By the levels of Karatsuba's method. With none it is five DSP blocks. With any, the last products
have at most 48 bits a side, which fill two blocks one way and three the other."""

# A carry chain of this length is about as fast as the accumulation, which no register can cut.
_FINAL_CHUNK_BITS = 128

MAX_DEPTH = 4
MAX_KARATSUBA_LEVELS = len(_MAX_DIGIT_BITS) - 1


@dataclass(frozen=True)
class PipelineDimensions:
    """Stages in a row, each of which keeps a product for `multiplier_interval` rounds."""

    modulus: int
    multiplier_interval: int
    multiplier_depth: int = 1
    karatsuba_levels: int = 0

    @property
    def register_bits(self) -> int:
        """The width of an operand, which is below 2p."""
        return self.modulus.bit_length() + 1

    @cached_property
    def feeds_back(self) -> bool:
        """Whether two products are enough. Karatsuba's method needs too wide a digit for that."""
        return not self.karatsuba_levels and self.zeros >= self.lag * _MIN_DIGIT_BITS

    @property
    def totals(self) -> int:
        """The sums that follow each other, a round's cycles apart."""
        return 2 if self.feeds_back else 3

    @property
    def round_cycles(self) -> int:
        """From a digit to the total that includes its product."""
        levels = self.karatsuba_levels
        # The last, small products have a cycle of their own for the sum of their tiles.
        karatsuba = _KARATSUBA_CYCLES * levels + 1 if levels else 0
        return _ROUND_CYCLES_BESIDE_DEPTH + self.multiplier_depth + karatsuba

    @property
    def lag(self) -> int:
        """The rounds that pass before a quotient digit takes effect."""
        return self.round_cycles + 1

    @property
    def zeros(self) -> int:
        """The low bits of p + 1 that are zero."""
        return low_zeros(self.modulus + 1)

    @property
    def reducer(self) -> int:
        """What each round multiplies by its quotient."""
        return (self.modulus + 1) >> self.zeros

    @property
    def inverse(self) -> int:
        """What the quotient's product multiplies by: −1/p modulo R, without its low 0…01."""
        return pow(-self.modulus, -1, 1 << self.montgomery_bits) >> self.zeros

    @cached_property
    def stages(self) -> int:
        """The copies of a round's hardware. A product spends one interval in each."""
        widest = _MAX_DIGIT_BITS[self.karatsuba_levels]
        if self.feeds_back:
            widest = min(widest, self.zeros // self.lag)
        return ceil_div(self.modulus.bit_length() + 2, widest * self.multiplier_interval)

    @property
    def rounds(self) -> int:
        """Those of one product, through all the stages."""
        return self.stages * self.multiplier_interval

    @cached_property
    def digit_bits(self) -> int:
        """The bits of the left operand that one round takes."""
        return max(ceil_div(self.modulus.bit_length() + 2, self.rounds), _MIN_DIGIT_BITS)

    @property
    def montgomery_bits(self) -> int:
        """Each round divides by one digit."""
        return self.rounds * self.digit_bits

    @property
    def final_stages(self) -> int:
        """The cycles of the last, long addition. At depth 1 it has none of its own."""
        return 0 if self.multiplier_depth == 1 else ceil_div(self.register_bits, _FINAL_CHUNK_BITS)

    def tiling(self, technology: Technology) -> Tiling:
        """How its products are cut up and registered, once Karatsuba's levels are done."""
        *_, widest = karatsuba_squares(self.digit_bits, self.karatsuba_levels)
        return pipelined_tiling(technology, widest, self.multiplier_depth)
