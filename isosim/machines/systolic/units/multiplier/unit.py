"""The multipliers of a core, as one unit."""

from dataclasses import dataclass
from pathlib import Path

from isosim.machines.systolic.units.multiplier.copies import own_verilog
from isosim.machines.systolic.units.multiplier.copies.copies import Copies
from isosim.machines.systolic.units.multiplier.interface import Multiplier
from isosim.machines.systolic.units.multiplier.pipelined.kind import PipelinedMultiplier
from isosim.machines.systolic.units.multiplier.systolic.kind import SystolicArrays
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.opcodes import MULTIPLY
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology

_ARRAYS = "tiled_product", "quotient", "element", "lane", "array", "multipliers"
_ROUNDS = "dsp_chain", "karatsuba", "local_flag", "digit_multiplier", "delay", "final_sum"


@dataclass(frozen=True)
class Multipliers(Unit):
    """They give Montgomery products below 2p."""

    kind: Multiplier

    name = "multiplier"
    opcodes = (MULTIPLY,)
    results = ("product",)
    takes_lanes = True

    @property
    def fields(self) -> dict[str, tuple[str, ...]]:
        """As in the paper, its field also ends a routine, after which its turns start again."""
        return {self.name: (MULTIPLY.name, "return")}

    @property
    def timing(self) -> UnitTiming:
        """That of its kind."""
        lanes, phases, interleave, latency, overwrite_delay = self.kind.timing
        return UnitTiming(latency, interleave, overwrite_delay, lanes, phases)

    def inventory(self, technology: Technology) -> Inventory | None:
        """That of its kind."""
        return self.kind.inventory(technology)

    def verilog(self, technology: Technology) -> Verilog | None:
        """That of its kind."""
        kind = self.kind
        if type(kind) is SystolicArrays:
            modules = tuple(f"isosim_{name}" for name in _ARRAYS)
            variables: dict[str, object] = {"tiling": kind.tiling(technology)}
            return Verilog(Path(__file__).parent / "systolic/instance.sv.j2", modules, variables)
        if type(kind) is PipelinedMultiplier:
            top = "pipelined_multiplier" if kind.feeds_back else "general_multiplier"
            modules = tuple(f"isosim_{name}" for name in (*_ROUNDS, top))
            select_bits = block_bits(technology, CARRY_SELECT_BITS, kind.modulus.bit_length() + 3)
            variables = {"tiling": kind.tiling(technology), "select_bits": select_bits}
            return Verilog(Path(__file__).parent / "pipelined/instance.sv.j2", modules, variables)
        if type(kind) is Copies and kind.figures.verilog:
            return Verilog(
                Path(__file__).parent / "copies/instance.sv.j2",
                ("isosim_turns",),
                {"trials": own_verilog.trials(kind)},
                {str(kind.figures.module): own_verilog.verilog_text(kind.figures)},
                Path(__file__).parent / "copies/checks.svh.j2",
            )
        return None
