"""The paper's multipliers: systolic arrays, each with an even and an odd lane (its Table 4)."""

from isosim.machines.systolic.units.multiplier.systolic.dimensions import ArrayDimensions
from isosim.machines.systolic.units.multiplier.systolic.inventory import inventory
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.unit import UnitTiming, Verilog
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology

_MODULES = "tiled_product", "quotient", "element", "lane", "array", "multipliers"


class SystolicArrays(ArrayDimensions, Multiplier):
    """The arrays as a core's multipliers."""

    @property
    def timing(self) -> UnitTiming:
        """That of the paper's Table 4."""
        # The interleave is odd and a lane keeps its parity, so a lane restarts one cycle later.
        interleave = 2 * self.words + 5
        return UnitTiming(3 * self.words + 4, interleave, interleave, self.multipliers, phases=2)

    def inventory(self, technology: Technology) -> Inventory:
        """What the arrays consist of."""
        return inventory(self, technology)

    def verilog(self, technology: Technology) -> Verilog:
        """The arrays, with the selection of the lane that is collected."""
        return Verilog(
            __package__,
            tuple(f"isosim_{name}" for name in _MODULES),
            {"tiling": self.tiling(technology)},
        )


MULTIPLIER = SystolicArrays
