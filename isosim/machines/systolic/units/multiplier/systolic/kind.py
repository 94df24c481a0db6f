"""The paper's multipliers: systolic arrays, each with an even and an odd lane (its Table 4)."""

from isosim.machines.systolic.units.multiplier.interface import Multiplier, MultiplierTiming
from isosim.machines.systolic.units.multiplier.systolic.dimensions import ArrayDimensions
from isosim.machines.systolic.units.multiplier.systolic.inventory import inventory
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology


class SystolicArrays(ArrayDimensions, Multiplier):
    """The arrays as a core's multipliers."""

    @property
    def timing(self) -> MultiplierTiming:
        """That of the paper's Table 4."""
        # The interleave is odd and a lane keeps its parity, so a lane restarts one cycle later.
        interleave = 2 * self.words + 5
        return MultiplierTiming(self.multipliers, 2, interleave, 3 * self.words + 4, interleave)

    def inventory(self, technology: Technology) -> Inventory:
        """What the arrays consist of."""
        return inventory(self, technology)


MULTIPLIER = SystolicArrays
