"""A wide Montgomery multiplier that starts a product every `multiplier_interval` cycles.

A product takes one round for each digit of its left operand. The low zeros of p + 1 cost no DSP
blocks, and leave each quotient digit `lag` rounds in which to take effect.
"""

from dataclasses import dataclass

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.costs import pipelined
from isosim.machines.systolic.model.multiplier import (
    CountedMultipliers,
    Multiplier,
    MultiplierTiming,
    ProbedMultipliers,
    other_hardware,
    trailing_ones,
)
from isosim.machines.systolic.model.tiling import (
    Tiling,
    pipelined_tiling,
)
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

# At depth 1 a round takes three cycles: its products, their sum, and the accumulation.
_ROUND_CYCLES_BESIDE_DEPTH = 2

# A digit is at least as wide as the carries between words, and at most five DSP blocks wide.
_MIN_DIGIT_BITS, _MAX_DIGIT_BITS = 5, 85

# A carry chain of this length is about as fast as the accumulation, which no register can cut.
_FINAL_CHUNK_BITS = 128

MAX_DEPTH = 4


@dataclass(frozen=True)
class PipelinedMultiplier(Multiplier):
    """Stages in a row, each of which keeps a product for `multiplier_interval` rounds."""

    modulus: int
    multiplier_interval: int
    multiplier_depth: int = 1

    def __post_init__(self) -> None:
        needed = self.lag * _MIN_DIGIT_BITS
        if self.zeros >= needed:
            return
        deepest = self.multiplier_depth - ceil_div(needed - self.zeros, _MIN_DIGIT_BITS)
        if deepest >= 1:
            raise InfeasibleError(
                f"multiplier_depth: {self.multiplier_depth} needs p ≡ −1 mod 2^{needed}, and this "
                f"prime has e2 = {self.zeros}, so at most {deepest} here"
            )
        raise InfeasibleError(
            f"multiplier: pipelined needs p ≡ −1 mod 2^{needed}, and this prime has "
            f"e2 = {self.zeros}; {other_hardware(self.modulus)}"
        )

    @property
    def round_cycles(self) -> int:
        """From a digit to the total that includes its product."""
        return _ROUND_CYCLES_BESIDE_DEPTH + self.multiplier_depth

    @property
    def lag(self) -> int:
        """The rounds that pass before a quotient digit takes effect."""
        return self.round_cycles + 1

    @property
    def zeros(self) -> int:
        """The low bits of p + 1 that are zero."""
        return trailing_ones(self.modulus)

    @property
    def reducer(self) -> int:
        """What each round multiplies by its quotient."""
        return (self.modulus + 1) >> self.zeros

    @property
    def stages(self) -> int:
        """The copies of a round's hardware. A product spends one interval in each."""
        widest = min(self.zeros // self.lag, _MAX_DIGIT_BITS)
        return ceil_div(self.modulus.bit_length() + 2, widest * self.multiplier_interval)

    @property
    def rounds(self) -> int:
        """Those of one product, through all the stages."""
        return self.stages * self.multiplier_interval

    @property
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
        bits = self.modulus.bit_length() + 1
        return 0 if self.multiplier_depth == 1 else ceil_div(bits, _FINAL_CHUNK_BITS)

    @property
    def timing(self) -> MultiplierTiming:
        """One lane, which takes a product in every interval."""
        # The last round makes two products, one after the other, and then comes the final sum.
        latency = self.rounds + 2 * self.round_cycles + 1 + self.final_stages
        return MultiplierTiming(1, 1, self.multiplier_interval, latency, latency)

    def tiling(self, technology: Technology) -> Tiling:
        """How its products are cut up and registered."""
        return pipelined_tiling(technology, self.digit_bits, self.multiplier_depth)

    def probed(self, technology: Technology) -> ProbedMultipliers:
        """The cost on a Xilinx device."""
        return pipelined.probed(self, technology)

    def counted(self, technology: Technology) -> CountedMultipliers:
        """The cost on an ECP5 or in standard cells."""
        return pipelined.counted(self, technology)


MULTIPLIER = PipelinedMultiplier
