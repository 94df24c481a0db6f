"""What an adder unit consists of."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from isosim.machines.systolic.units.parts.sums import chunk_path, stages
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path
from isosim.models.words import ceil_div

# As in isosim_tester.
_COMPARED_GROUP_BITS = 16
_COMPARED_BITS_A_GATE = 3


class AdderDimensions(NamedTuple):
    """One adder that makes both passes, or a pair of them."""

    names: Sequence[str]
    """That of each."""
    core_adders: int
    stages: int
    chunk_bits: int
    block_bits: int
    """The widest plain addition within a chunk."""
    tested_bits: int
    """0 if the unit has no tester."""


def inventory(unit: AdderDimensions) -> Inventory:
    """The stages, the selections around them, and perhaps a tester."""
    chunk, has_tester = unit.chunk_bits, unit.tested_bits > 0
    adder = partial(stages, unit.stages, chunk, unit.block_bits)
    selection = Logic(selectors=unit.stages * chunk)
    if len(unit.names) == 1:  # It selects each operand, and then the result.
        adders = [adder(keeps_left=True) + 3 * selection]
    else:  # The first negates an operand. The second adds ±2p, and selects the result.
        first, second = adder(keeps_left=False), adder(keeps_left=True, waiting_operands=1)
        adders = [first + selection, second + selection]
    components = dict(zip(unit.names, adders, strict=True))
    if has_tester:
        components["testers"] = _tester(unit.tested_bits, unit.stages)
    is_fast = unit.block_bits < chunk
    # Two flags select and negate every bit of the first chunk's operands.
    flags = Path(fanout=2 * chunk) if is_fast else Path(chain_fanout=2 * chunk)
    path = Path(operands=1, gates=2 + has_tester) + flags + chunk_path(chunk, unit.block_bits)
    parameters = {
        "adder_block_bits": Parameter(0 if is_fast else chunk, "adder_bits"),
        "fast_adder_bits": Parameter(chunk if is_fast else 0, "adder_style"),
        "adder_stages": Parameter(unit.stages, "adder_bits"),
        "adders": Parameter(unit.core_adders if unit.core_adders > 1 else 0, "adders"),
        "testers": Parameter(has_tester, "workload"),
    }
    return Inventory(components, {"adder": path}, parameters)


def _tester(bits: int, adder_stages: int) -> Logic:
    """Two comparisons with a constant, and a gate on each bit of the operand and of the result."""
    gates = 2 * bits + 2 * ceil_div(bits, _COMPARED_BITS_A_GATE)
    # Each comparison holds a bit for each group, and the verdict travels beside both passes.
    registers = 2 * ceil_div(bits, _COMPARED_GROUP_BITS) + 2 * adder_stages + 2
    return Logic(registers=registers, selectors=gates)
