"""A wide Montgomery multiplier that starts a product every `multiplier_interval` cycles.

A product takes one round for each digit of its left operand. The low zeros of p + 1 cost no DSP
blocks, and leave each quotient digit `LAG` rounds in which to take effect.
"""

from dataclasses import dataclass

from isosim.errors import InfeasibleError
from isosim.machines.systolic.model.costs import module_cost
from isosim.machines.systolic.model.multiplier import (
    ARRAY_BITS_A_DSP,
    Multiplier,
    MultiplierStructure,
    MultiplierTiming,
    spread,
    trailing_ones,
)
from isosim.models.technologies.structure import Component
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

LAG = 4

# One to load the operands, five more for the last round's two products, and one for the final sum.
_CYCLES_BESIDE_ROUNDS = 7

# A digit is at least as wide as the carries between words, and at most five DSP blocks wide.
_MIN_DIGIT_BITS, _MAX_DIGIT_BITS = 5, 85
_CHAINED_DSPS = 3


@dataclass(frozen=True)
class PipelinedMultiplier(Multiplier):
    modulus: int
    multiplier_interval: int

    def __post_init__(self) -> None:
        if self.zeros < LAG * _MIN_DIGIT_BITS:
            raise InfeasibleError(
                f"multiplier: pipelined needs p ≡ −1 mod 2^{LAG * _MIN_DIGIT_BITS}, and this prime "
                f"has e2 = {self.zeros}; use systolic"
            )

    @property
    def zeros(self) -> int:
        return trailing_ones(self.modulus)

    @property
    def reducer(self) -> int:
        """What each round multiplies by its quotient."""
        return (self.modulus + 1) >> self.zeros

    @property
    def stages(self) -> int:
        """The copies of a round's hardware. A product spends one interval in each."""
        widest = min(self.zeros // LAG, _MAX_DIGIT_BITS)
        return ceil_div(self.modulus.bit_length() + 2, widest * self.multiplier_interval)

    @property
    def rounds(self) -> int:
        return self.stages * self.multiplier_interval

    @property
    def digit_bits(self) -> int:
        return max(ceil_div(self.modulus.bit_length() + 2, self.rounds), _MIN_DIGIT_BITS)

    @property
    def montgomery_bits(self) -> int:
        return self.rounds * self.digit_bits

    @property
    def timing(self) -> MultiplierTiming:
        latency = self.rounds + _CYCLES_BESIDE_ROUNDS
        return MultiplierTiming(1, 1, self.multiplier_interval, latency, latency)

    def structure(self, technology: Technology) -> MultiplierStructure:
        bits, digit = self.modulus.bit_length() + 1, self.digit_bits
        folded = self.multiplier_interval > 1
        row = module_cost("folded_digit_product_bit" if folded else "digit_product_bit", digit)
        operands, (wide, narrow) = (
            (bits, self.reducer.bit_length()),
            technology.multiplier or (bits, digit),
        )
        dsps = ceil_div(digit, narrow) * sum(ceil_div(one, wide) for one in operands)
        stages = []
        for index in range(self.stages):
            digits_left = max(0, bits - index * self.multiplier_interval * digit)
            luts = {"array": sum(operands) * row.luts + folded * digits_left}
            ffs = {"array": sum(operands) * row.ffs + bits + digits_left}
            stages.append(Component(f"multiplier stage {index}", luts, ffs, dsps))
        final = module_cost("final_sum_bit", min(bits, 768))
        waiting = (bits + (LAG - 1) * digit) * ceil_div(LAG - 1, self.multiplier_interval)
        ending = {"array": bits * final.luts}, {"array": bits * final.ffs + waiting}
        array_bits = ARRAY_BITS_A_DSP * self.stages * dsps
        path = {
            "cells": max(row.delay_ns, module_cost("final_sum_bit", bits).delay_ns),
            "between_dsps": min(ceil_div(digit, narrow), _CHAINED_DSPS) ** 0.5 - 1,
            **spread(array_bits),
        }
        components = (*stages, Component("multiplier's final sum", *ending))
        return MultiplierStructure(components, path, array_bits, {"pipeline_stages": self.stages})


MULTIPLIER = PipelinedMultiplier
