"""A wide Montgomery multiplier that starts a product every `multiplier_interval` cycles."""

from isosim.machines.systolic.units.multiplier.pipelined.dimensions import PipelineDimensions
from isosim.machines.systolic.units.multiplier.pipelined.inventory import inventory
from isosim.machines.systolic.units.multiplier.unit import Multiplier
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import UnitTiming, Verilog
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology

_ROUNDS = "dsp_chain", "karatsuba", "local_flag", "digit_multiplier", "delay", "final_sum"


class PipelinedMultiplier(PipelineDimensions, Multiplier):
    """The pipeline as a core's one multiplier."""

    @property
    def timing(self) -> UnitTiming:
        """One lane, which takes a product in every interval."""
        # The last round makes its products one after the other, and then comes the final sum.
        latency = self.rounds + self.totals * self.round_cycles + 1 + self.final_stages
        return UnitTiming.pipelined(latency, self.multiplier_interval)

    @property
    def settling_cycles(self) -> int:
        """The products fall to zero, and then the totals shift out, half gone on average."""
        return 0 if self.multiplier_interval == 1 else 1 + self.rounds // 4

    def inventory(self, technology: Technology) -> Inventory:
        """What the pipeline consists of."""
        return inventory(self, technology)

    def verilog(self, technology: Technology) -> Verilog:
        """One of two modules, both made of the same rounds."""
        top = "pipelined_multiplier" if self.feeds_back else "general_multiplier"
        select_bits = block_bits(technology, CARRY_SELECT_BITS, self.register_bits + 2)
        return Verilog(
            __package__,
            tuple(f"isosim_{name}" for name in (*_ROUNDS, top)),
            {"tiling": self.tiling(technology), "select_bits": select_bits},
        )


MULTIPLIER = PipelinedMultiplier
