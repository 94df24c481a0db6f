"""A constant-time inversion unit: the divsteps of Bernstein and Yang (TCHES 2019)."""

from dataclasses import dataclass

from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import BUSY, Unit, UnitTiming, Verilog
from isosim.models.arithmetic import BASIC_ARITHMETIC, Arithmetic
from isosim.models.opcodes import INVERT, Opcode
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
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
    arithmetic: Arithmetic = BASIC_ARITHMETIC

    name = "inverter"
    results = ("inverse",)
    is_serial = True

    @property
    def opcodes(self) -> tuple[Opcode, ...]:  # type: ignore[override]
        """It takes the real part of a word."""
        return (self.arithmetic.on_real_parts(INVERT),)

    @property
    def steps(self) -> int:
        """Enough for any operand, by the paper's Theorem 11.2."""
        bits = self.modulus.bit_length() + 1
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def sum_bits(self) -> int:
        """The width of its numbers, which have a sign and a bit to spare."""
        return self.modulus.bit_length() + 3

    @property
    def timing(self) -> UnitTiming:
        """It works in the register that shows the inverse, so a start destroys the last one."""
        overlapped = (self.adders - 1) * (self.steps - 1)
        latency = _ADDITIONS_A_STEP * self.steps - overlapped + _CYCLES_BESIDE_STEPS
        return UnitTiming(latency, interval=latency + 1, overwrite_delay=1)

    def inventory(self, technology: Technology) -> Inventory:
        """Four numbers, and the adders with their operands."""
        bits, block = self.sum_bits, block_bits(technology, CARRY_SELECT_BITS, self.sum_bits)
        # A bit takes two gates for the right operand, one for the left, and one before each of the
        # two numbers that take the sum. A second adder has one gate for its right operand.
        gates = Logic(selectors=(4 + self.adders) * bits)
        logic = self.adders * chunk_adder(bits, block) + 4 * held(bits) + gates
        # A number's own sign or parity masks each of three operands, and negates their OR. The sum
        # then passes the selectors of the registers.
        masking, selection = Path(gates=4, fanout=4 * bits), Path(gates=2, fanout=2 * bits)
        path = masking + chunk_path(bits, block) + selection
        parameters = {
            "inverters": Parameter(1, "inversion_unit"),
            "inverter_adders": Parameter(self.adders if self.adders > 1 else 0, "inverter_adders"),
        }
        # Each step loads one number twice and one once, and every other step swaps the other two.
        duties = {self.name: Duty({BUSY: 1}, loads={BUSY: self.steps / self.timing.interval})}
        return Inventory({self.name: logic}, {self.name: path}, parameters, duties=duties)

    def verilog(self, technology: Technology) -> Verilog:
        """Its scale R² makes the inverse of a Montgomery residue a Montgomery residue again."""
        variables = {
            "scale": pow(2, 2 * self.montgomery_bits, self.modulus),
            "block_bits": block_bits(technology, CARRY_SELECT_BITS, self.sum_bits),
        }
        return Verilog(__package__, ("isosim_inverter",), variables)
