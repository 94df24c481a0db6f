"""A constant-time inversion unit: the divsteps of Bernstein and Yang (TCHES 2019)."""

from dataclasses import dataclass
from pathlib import Path

from isosim.machines.systolic.units.inverter.inventory import inventory
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.opcodes import INVERT
from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology

_ADDITIONS_A_STEP = 3

# Loading the operand, giving the result its sign, and reducing it.
_CYCLES_BESIDE_STEPS = 3


@dataclass(frozen=True)
class Inverter(Unit):
    """Takes a residue below 2p to the fully reduced residue of its inverse, and 0 to 0."""

    modulus: int
    montgomery_bits: int
    adders: int = 1
    """With two, each step but the first begins in the last cycle of the one before."""

    name = "inverter"
    opcodes = (INVERT,)
    results = ("inverse",)
    is_serial = True

    @property
    def steps(self) -> int:
        """Enough for any operand, by the paper's Theorem 11.2."""
        bits = self.modulus.bit_length() + 1
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def timing(self) -> UnitTiming:
        """It works in the register that shows the inverse, so a start destroys the last one."""
        overlapped = (self.adders - 1) * (self.steps - 1)
        latency = _ADDITIONS_A_STEP * self.steps - overlapped + _CYCLES_BESIDE_STEPS
        return UnitTiming(latency, interval=latency + 1, overwrite_delay=1)

    def inventory(self, technology: Technology) -> Inventory:
        """What it consists of."""
        return inventory(self.modulus.bit_length() + 1, self.adders, technology)

    def verilog(self, technology: Technology) -> Verilog:
        """Its scale R² makes the inverse of a Montgomery residue a Montgomery residue again."""
        sum_bits = self.modulus.bit_length() + 3
        variables = {
            "scale": pow(2, 2 * self.montgomery_bits, self.modulus),
            "block_bits": block_bits(technology, CARRY_SELECT_BITS, sum_bits),
        }
        return Verilog(Path(__file__).with_name("instance.sv.j2"), ("isosim_inverter",), variables)
