"""The cost of `isosim_keccak.sv`, a Keccak-f[1600] unit for SHAKE256, in each of its two forms.

The `parallel` one does a round in each cycle, and the `serial` one a slice of 25 bits. In a
simulation, a library gives their values.
"""

from typing import Literal, NamedTuple, TypeAlias

from isosim.models.technologies.energy import HASHING, Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.structure import COUNTED, Component
from isosim.models.words import ceil_div

STATE_BITS = 1600
RATE_BYTES = 136
PERMUTATION_CYCLES = 24

NAME = "keccak"
_BUFFER_BITS, _COLUMNS = 8 * RATE_BYTES, STATE_BITS // 5
_GATES = 2 * (_COLUMNS + STATE_BITS + _BUFFER_BITS)

LOGIC = held(STATE_BITS + _BUFFER_BITS) + Logic(selectors=_GATES)
"""The state, a buffer for one block, and a round. That has two gates for each column's parity, θ
and χ for each bit of the state, and for each bit of the buffer a gate to load and one to absorb."""
# The buffer stands still during a permutation.
_DUTIES = {NAME: Duty({HASHING: 1}, loads={HASHING: STATE_BITS / LOGIC.enables})}
INVENTORY = Inventory({NAME: LOGIC}, {}, {NAME: Parameter(1, "workload")}, duties=_DUTIES)
SIX_INPUT_LUTS = _COLUMNS + 2 * STATE_BITS + _BUFFER_BITS
"""The same gates where a LUT takes a column's parity whole, and absorbs together with χ."""


class KeccakUnit(NamedTuple):
    """One form of the unit."""

    permutation_cycles: int
    inventory: Inventory
    verilog: str | None
    """Its file, from the folder of the shared Verilog. With None, the host hashes."""
    clear_cycles: int = 0

    def busy_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """Those that it spends on one SHAKE256, without the host's transfers."""
        count = permutations(absorbed_bytes, squeezed_bytes)
        return self.clear_cycles + count * self.permutation_cycles

    def counted(self, has_wide_luts: bool) -> list[Component]:
        """The unit for a model that has no price for a gate, so that each counts as one LUT."""
        if self.verilog is None:
            return []
        logic = self.inventory.components[NAME]
        luts = SIX_INPUT_LUTS if has_wide_luts and self is PARALLEL else logic.selectors
        return [Component(NAME, {COUNTED: luts}, {COUNTED: logic.registers})]


HashUnit: TypeAlias = Literal["parallel", "serial", "none"]

PARALLEL = KeccakUnit(PERMUTATION_CYCLES, INVENTORY, "isosim_keccak.sv")

# Only the buffer has a gate for each bit. A lane has those of the steps, and of its own enable.
_LANES, _GATES_A_LANE = 25, 10
_SERIAL_GATES = Logic(selectors=_BUFFER_BITS + _LANES * _GATES_A_LANE)
SERIAL = KeccakUnit(
    # After a cycle for the command, a turn of the lanes absorbs,
    # and each round takes one to rotate and one for the rest.
    1 + STATE_BITS // _LANES * (1 + 2 * PERMUTATION_CYCLES),
    Inventory(
        {NAME: held(STATE_BITS + _BUFFER_BITS) + _SERIAL_GATES},
        {NAME: Path(gates=6)},
        {"serial_keccak": Parameter(1, "hash_unit")},
        duties=_DUTIES,
    ),
    "serial/isosim_keccak.sv",
)

NO_UNIT = KeccakUnit(0, Inventory({}), None)

UNITS: dict[HashUnit, KeccakUnit] = {"parallel": PARALLEL, "serial": SERIAL, "none": NO_UNIT}
"""By the key `hash_unit`."""


def permutations(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Padding always adds a byte, and the last absorbed block also gives the first output."""
    return absorbed_bytes // RATE_BYTES + ceil_div(squeezed_bytes, RATE_BYTES)


# An estimate for a 32-bit core. On each half of the 64-bit lanes, a round has 76 exclusive ors, 25
# ands, 25 nots and 29 rotations, and two passes that load and store the 25 lanes.
SOFTWARE_PERMUTATION_CYCLES = 24 * 2 * (76 + 25 + 25 + 29 + 4 * 25)
