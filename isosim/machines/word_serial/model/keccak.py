"""The word-serial core's `serial` Keccak unit, which keeps its state in a RAM of its own."""

from pathlib import Path

from isosim.models import keccak
from isosim.models.technologies.energy import HASHING, Duty
from isosim.models.technologies.inventory import Inventory, Memory, Parameter
from isosim.models.technologies.logic import Logic, held

_RAM = Memory(256, 16, reads={HASHING: 3 / 4}, writes={HASHING: 1 / 5}, ports=1)
_FETCH_CYCLES = 3
# For each pass, its lanes, the items of a lane, and the cycles of an item.
_ROUND_CYCLES = 5 * 4 * 6 + 25 * 6 * 4 + 25 * 4 * 4
# The host's word, two sums and the counters. Each bit of a word passes a dozen gates, and the
# addresses and the table of rotations take as many again.
_LOGIC = held(32 + 2 * 16 + 36) + Logic(selectors=2 * 12 * 16)

IN_RAM = keccak.KeccakUnit(
    keccak.PERMUTATION_CYCLES * _ROUND_CYCLES + _FETCH_CYCLES,
    Inventory(
        {keccak.NAME: _LOGIC},
        parameters={"serial_keccak": Parameter(1, "hash_unit")},
        memories={keccak.NAME: _RAM},
        duties={keccak.NAME: Duty({HASHING: 1}, loads={HASHING: 1 / 4})},
    ),
    str(Path(__file__).parents[1] / "rtl/verilog/isosim_keccak.sv"),
    clear_cycles=_RAM.depth + _FETCH_CYCLES,
)

UNITS = keccak.UNITS | {"serial": IN_RAM}
"""By the key `hash_unit`."""
