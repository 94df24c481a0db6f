"""Copies of a multiplier that is known by its figures."""

from dataclasses import dataclass

from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.own_verilog import OwnModule, module_text
from isosim.machines.systolic.units.unit import UnitTiming, Verilog
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.structure import COUNTED, Component
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import Xilinx
from isosim.models.words import operand_words


@dataclass(frozen=True)
class Copies(Multiplier):
    """Each copy holds a product until its next one is ready."""

    modulus: int
    figures: MultiplierFigures
    count: int

    @property
    def montgomery_bits(self) -> int:
        """The fewest whole words that make R exceed 4p."""
        return self.figures.word_bits * operand_words(self.modulus, self.figures.word_bits)

    @property
    def timing(self) -> UnitTiming:
        """Each copy is a lane."""
        return UnitTiming.pipelined(self.figures.latency, self.figures.interval, lanes=self.count)

    def inventory(self, technology: Technology) -> Inventory | None:
        """The user's figures, which are an AMD device's and say nothing about any other."""
        if not isinstance(technology, Xilinx):
            return None
        one = self.figures
        area = {COUNTED: one.luts}, {COUNTED: one.ffs}, one.dsps, one.brams
        selector = Logic.selection(self.modulus.bit_length() + 1, self.count)
        return Inventory(
            {"product selector": selector} if self.count > 1 else {},
            {"multiplier": Path(given_ns=1000 / one.clock_mhz)},
            {"multipliers_by_figures": Parameter(self.count, "multiplier")},
            given=[Component(f"multiplier {index}", *area) for index in range(self.count)],
        )

    def verilog(self, technology: Technology) -> Verilog | None:
        """The user's own module, which the test bench first tries alone."""
        if not self.figures.verilog:
            return None
        name = str(self.figures.module)
        text = module_text("multiplier", self.figures.verilog, name)
        module = OwnModule(name, text, self.modulus, self.reduction, ("product",))
        return Verilog(__package__, ("isosim_turns",), own_module=module)
