"""`multiplier: folding`: one or two pipelines, with the additions that join their products."""

from dataclasses import dataclass
from functools import cached_property

from isosim.machines.systolic.units.multiplier.folding.pipeline.dimensions import Pipeline
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.unit import UnitTiming, Verilog
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import PRODUCTS, Opcode
from isosim.models.reduction import Reduction
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


@dataclass(frozen=True)
class FoldingMultiplier(Multiplier):
    """An operation makes one or more passes, each of which is a product on every pipeline."""

    modulus: int
    multiplier_interval: int
    multiplier_depth: int
    karatsuba_levels: int
    arithmetic: Arithmetic
    pipelines: int
    adder_bits: int
    adder_style: str
    tests: bool

    takes_lanes = False

    @property
    def opcodes(self) -> tuple[Opcode, ...]:  # type: ignore[override]
        """Those of the core's arithmetic."""
        return self.arithmetic.multiplier_opcodes()

    @cached_property
    def pipeline(self) -> Pipeline:
        """Each of its pipelines."""
        return Pipeline(
            self.modulus,
            self.arithmetic.factor_bound,
            2 if self.arithmetic.sums_products else 1,
            self.multiplier_interval,
            self.multiplier_depth,
            self.karatsuba_levels,
            needs_montgomery=self.tests,
        )

    @property
    def reduction(self) -> Reduction:
        """That of its pipelines."""
        return self.pipeline.reduction

    @property
    def montgomery_bits(self) -> int:
        """It is 0 for a prime just below a power of two."""
        return self.reduction.montgomery_bits

    def passes(self, opcode: Opcode) -> int:
        """Those of one operation."""
        return ceil_div(opcode.count(*PRODUCTS), self.pipelines)

    @property
    def timing(self) -> UnitTiming:
        """That of its first opcode, the plain product."""
        return self.timing_of(self.opcodes[0])

    def timing_of(self, opcode: Opcode) -> UnitTiming:
        """The sums before the passes, the passes, and on one pipeline the sums after them."""
        stages = ceil_div(self.modulus.bit_length(), self.adder_bits)
        sums = (self.arithmetic.parts == 2) * stages * (1 if self.pipelines == 2 else 2)
        interval = self.passes(opcode) * self.multiplier_interval
        latency = sums + interval - self.multiplier_interval + self.pipeline.latency
        return UnitTiming.pipelined(latency, interval)._replace(is_held=False)

    def verilog(self, technology: Technology) -> Verilog | None:
        """It has none yet."""
        return None


MULTIPLIER = FoldingMultiplier
