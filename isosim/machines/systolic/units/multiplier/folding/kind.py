"""`multiplier: folding`: one or two pipelines, with the additions that join their products."""

from dataclasses import dataclass
from functools import cached_property

from isosim.errors import InfeasibleError
from isosim.machines.systolic.units.multiplier.folding.passes import (
    KaratsubaPasses,
    PairedPasses,
    Passes,
    SumsOfProducts,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.dimensions import Pipeline
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.parts.staged_sums import MODULES, StagedSums
from isosim.machines.systolic.units.parts.sums import adder_stages
from isosim.machines.systolic.units.unit import BUSY, STARTS, UnitTiming, Verilog
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import PRODUCTS, Opcode
from isosim.models.reduction import Reduction
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

_SUMS_PATHS = "multiplier's sums", "multiplier's sums, later stages"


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
    tests_parity: bool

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
            needs_montgomery=self.tests_parity,
        )

    @property
    def reduction(self) -> Reduction:
        """That of its pipelines."""
        return self.pipeline.reduction

    @property
    def montgomery_bits(self) -> int:
        """It is 0 for a prime just below a power of two."""
        return self.reduction.montgomery_bits

    @cached_property
    def passes(self) -> Passes:
        """What it has around its pipelines."""
        form: type[Passes]
        if self.arithmetic.parts == 2:
            form = PairedPasses if self.pipelines == 2 else KaratsubaPasses
        else:
            form = SumsOfProducts if self.arithmetic.sums_products else Passes
        stages = adder_stages(self.modulus, self.adder_bits)
        return form(self.multiplier_interval, stages, self.multiplier_depth)

    @property
    def timing(self) -> UnitTiming:
        """That of its first opcode, the plain product."""
        return self.timing_of(self.opcodes[0])

    def timing_of(self, opcode: Opcode) -> UnitTiming:
        """Each result comes equally long after its last pass, so they keep their order."""
        passes, skipped = self.passes, self.passes.skipped(opcode)
        interval = ceil_div(opcode.count(*PRODUCTS), self.pipelines) * passes.interval
        last_pass = passes.lead + skipped + interval - passes.interval
        latency = last_pass + self.pipeline.latency + passes.trail
        return UnitTiming.pipelined(latency, interval)._replace(is_held=False, lead=skipped)

    def check(self) -> None:
        """Refuses an interval that outlasts a product, in which the blocks would stand idle."""
        if self.multiplier_interval > self.pipeline.latency:
            raise InfeasibleError(
                f"multiplier_interval: a whole product takes only {self.pipeline.latency} cycles, "
                f"so {self.multiplier_interval} saves nothing; try a shorter one"
            )
        super().check()

    def inventory(self, technology: Technology) -> Inventory:
        """The pipelines, and what is around them."""
        one, sums = self.pipeline.inventory(technology), self._sums(technology)
        components = {name: self.pipelines * logic for name, logic in one.components.items()}
        paths = dict(zip(_SUMS_PATHS, self.passes.paths(sums), strict=False))
        if paths:
            components[_SUMS_PATHS[0]] = self.passes.logic(sums)
        parameters = {
            "sums_of_products": Parameter(type(self.passes) is SumsOfProducts, "sums_of_products"),
            "karatsuba_passes": Parameter(type(self.passes) is KaratsubaPasses, "word"),
            "paired_pipelines": Parameter(type(self.passes) is PairedPasses, "pipelines"),
        }
        passes = {BUSY: 1 / self.multiplier_interval}
        duties = {name: duty.meaning({STARTS: passes}) for name, duty in one.duties.items()}
        duties[_SUMS_PATHS[0]] = Duty(passes, loads={STARTS: 1})
        paths, parameters = {**one.paths, **paths}, {**one.parameters, **parameters}
        return Inventory(components, paths, parameters, duties=duties)

    def verilog(self, technology: Technology) -> Verilog:
        """Its template joins the pipelines to the modules around them."""
        around = (*MODULES, *self.passes.modules) if self.passes.modules else ()
        variables = {"technology": technology, "sums": self._sums(technology)}
        return Verilog(__package__, (*self.pipeline.modules, *around), variables)

    def _sums(self, technology: Technology) -> StagedSums:
        bits, is_fast = self.pipeline.operand_bits, self.adder_style == "fast"
        return StagedSums.of(bits, self.passes.stages, is_fast, technology)


MULTIPLIER = FoldingMultiplier
