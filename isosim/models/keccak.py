"""The cost of `isosim_keccak.sv`, a Keccak-f[1600] unit that does one round a cycle, for SHAKE256.

In a simulation, a library gives its values.
"""

from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, held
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
INVENTORY = Inventory({NAME: LOGIC}, {}, {NAME: Parameter(1, "workload")})
SIX_INPUT_LUTS = _COLUMNS + 2 * STATE_BITS + _BUFFER_BITS
"""The same gates where a LUT takes a column's parity whole, and absorbs together with χ."""


def busy_cycles(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Those that the unit spends on the permutations of one SHAKE256."""
    return PERMUTATION_CYCLES * permutations(absorbed_bytes, squeezed_bytes)


def permutations(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Padding always adds a byte, and the last absorbed block also gives the first output."""
    return absorbed_bytes // RATE_BYTES + ceil_div(squeezed_bytes, RATE_BYTES)
