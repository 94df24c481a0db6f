"""A wide Montgomery multiplier that starts a product every `multiplier_interval` cycles."""

from isosim.machines.systolic.units.multiplier.interface import Multiplier, MultiplierTiming
from isosim.machines.systolic.units.multiplier.pipelined.dimensions import PipelineDimensions
from isosim.machines.systolic.units.multiplier.pipelined.inventory import inventory
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology


class PipelinedMultiplier(PipelineDimensions, Multiplier):
    """The pipeline as a core's one multiplier."""

    @property
    def timing(self) -> MultiplierTiming:
        """One lane, which takes a product in every interval."""
        # The last round makes its products one after the other, and then comes the final sum.
        latency = self.rounds + self.totals * self.round_cycles + 1 + self.final_stages
        return MultiplierTiming(1, 1, self.multiplier_interval, latency, latency)

    def inventory(self, technology: Technology) -> Inventory:
        """What the pipeline consists of."""
        return inventory(self, technology)


MULTIPLIER = PipelinedMultiplier
