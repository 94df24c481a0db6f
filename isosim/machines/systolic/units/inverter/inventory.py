"""What the inversion unit consists of."""

from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology


def inventory(register_bits: int, adders: int, technology: Technology) -> Inventory:
    """Four numbers, and the adders with their operands."""
    bits = register_bits + 2
    block = block_bits(technology, CARRY_SELECT_BITS, bits)
    # A bit takes two gates for the right operand, one for the left, and one before each of the two
    # numbers that take the sum. A second adder has one gate for its right operand.
    gates = Logic(selectors=(4 + adders) * bits)
    logic = adders * chunk_adder(bits, block) + 4 * held(bits) + gates
    # A number's own sign or parity masks each of three operands, and negates their OR. The sum
    # then passes the selectors of the registers.
    path = Path(gates=4, fanout=4 * bits) + chunk_path(bits, block) + Path(gates=2, fanout=2 * bits)
    parameters = {
        "inverters": Parameter(1, "inversion_unit"),
        "inverter_adders": Parameter(adders if adders > 1 else 0, "inverter_adders"),
    }
    return Inventory({"inverter": logic}, {"inverter": path}, parameters)
