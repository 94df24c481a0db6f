"""A squarer beside the pipelined multiplier, with an interval and a latency of its own.

It is that multiplier's general form, with one operand. The product of two different blocks of the
operand occurs twice in a square and is made once, so each stage after the first is narrower.
"""

from dataclasses import dataclass

from isosim.machines.systolic.units.multiplier.pipelined.inventory import Factor, inventory
from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier
from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.opcodes import A, Opcode
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

SQUARE = Opcode("square", (A * A,))

_WIDEST_DIGIT = 85  # That of an isosim_digit_multiplier without Karatsuba's method.


@dataclass(frozen=True, kw_only=True)
class _Pipeline(PipelinedMultiplier):
    """A pipeline whose rounds cover the R of the core's multiplier."""

    core_bits: int

    @property
    def feeds_back(self) -> bool:
        return False

    @property
    def stages(self) -> int:
        return ceil_div(self.core_bits, _WIDEST_DIGIT * self.multiplier_interval)

    @property
    def digit_bits(self) -> int:
        return max(super().digit_bits, ceil_div(self.core_bits, self.rounds))

    @property
    def scale(self) -> int:
        """The bits by which its rounds exceed that R. The square is shifted up by as many."""
        return self.montgomery_bits - self.core_bits

    def factor(self, stage: int) -> Factor:
        """The stage's own block of the operand, and twice the blocks above it."""
        block = self.multiplier_interval * self.digit_bits
        kept = max(1, self.register_bits - stage * block)
        return Factor(kept + (kept > block), shift=stage * block + self.scale)


@dataclass(frozen=True)
class Squarer(Unit):
    """Its squares are the multiplier's, bit for bit."""

    modulus: int
    montgomery_bits: int
    interval: int
    depth: int

    name = "squarer"
    opcodes = (SQUARE,)
    results = ("square",)

    @property
    def pipeline(self) -> _Pipeline:
        """What it is made of."""
        return _Pipeline(self.modulus, self.interval, self.depth, core_bits=self.montgomery_bits)

    @property
    def timing(self) -> UnitTiming:
        """That of its pipeline."""
        return self.pipeline.timing

    @property
    def settling_cycles(self) -> int:
        """Those of its pipeline."""
        return self.pipeline.settling_cycles

    def inventory(self, technology: Technology) -> Inventory:
        """A core with a squarer is only within a fit that has such cores."""
        pipeline = self.pipeline
        parts = inventory(pipeline, technology, self.name, pipeline.factor)
        return parts._replace(parameters={"squarers": Parameter(1, "squarer_interval")})

    def verilog(self, technology: Technology) -> Verilog:
        """The multiplier's module, told to square."""
        verilog = self.pipeline.verilog(technology)
        return verilog._replace(variables={**verilog.variables, "pipeline": self.pipeline})
