"""The paper's multipliers: systolic arrays, each with an even and an odd lane (its Table 4)."""

from dataclasses import dataclass
from typing import Literal

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.costs import module_cost
from isosim.machines.systolic.model.multiplier import (
    Multiplier,
    MultiplierStructure,
    MultiplierTiming,
    spread,
    trailing_ones,
)
from isosim.models.technologies.structure import Component
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


@dataclass(frozen=True)
class SystolicArrays(Multiplier):
    modulus: int
    multipliers: int
    radix_bits: int
    zero_words: Literal["keep", "drop"]

    def __post_init__(self) -> None:
        if self.multipliers % 2:
            raise InfeasibleError("multipliers: must be even, as each array holds two")
        if self.radix_bits > (e2 := trailing_ones(self.modulus)):
            raise InfeasibleError(
                f"radix_bits: the array needs p ≡ −1 mod 2^radix_bits, so at most {e2} here"
            )

    @property
    def arrays(self) -> int:
        return self.multipliers // 2

    @property
    def words(self) -> int:
        """The processing elements of an array."""
        return ceil_div(self.modulus.bit_length() + 2, self.radix_bits)

    @property
    def montgomery_bits(self) -> int:
        return self.words * self.radix_bits

    @property
    def reducer(self) -> int:
        """What each round multiplies by its quotient."""
        return (self.modulus + 1) >> self.radix_bits

    @property
    def reducing_elements(self) -> int:
        """The elements of an array that have a multiplier for their word of the reducer."""
        if self.zero_words == "keep":
            return self.words
        radix = self.radix_bits
        return sum((self.reducer >> (radix * at)) % (1 << radix) != 0 for at in range(self.words))

    @property
    def timing(self) -> MultiplierTiming:
        # The interleave is odd and a lane keeps its parity, so a lane restarts one cycle later.
        interleave = 2 * self.words + 5
        return MultiplierTiming(self.multipliers, 2, interleave, 3 * self.words + 4, interleave)

    def structure(self, technology: Technology) -> MultiplierStructure:
        radix, whole = self.radix_bits, self.reducing_elements
        bare, bits = self.words - whole, self.arrays * self.montgomery_bits
        full = module_cost("array_word", radix)
        reduced = module_cost("array_word_without_reducer", radix)
        luts = {"array": whole * full.luts + bare * reduced.luts}
        ffs = {"array": whole * full.ffs + bare * reduced.ffs}
        blocks = technology.multiplier_blocks(radix, radix)
        dsps = (self.words + whole) * blocks
        return MultiplierStructure(
            tuple(Component(f"array {index}", luts, ffs, dsps) for index in range(self.arrays)),
            {"cells": full.delay_ns, "between_dsps": max(blocks, 1) ** 0.5 - 1, **spread(bits)},
            bits,
            {"multipliers": self.multipliers, "radix_bits": radix, "dropped_words": bare},
        )


MULTIPLIER = SystolicArrays
