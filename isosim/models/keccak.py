"""The cost of `isosim_keccak.sv`, a Keccak-f[1600] unit that does one round a cycle, for SHAKE256.

In a simulation, a library gives its values.
"""

from isosim.models.technologies.logic import Logic, held
from isosim.models.technologies.structure import COUNTED, Component
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

STATE_BITS = 1600
RATE_BYTES = 136
PERMUTATION_CYCLES = 24

NAME = "keccak"


def component(technology: Technology) -> Component:
    """The state, a buffer for one block, and the logic of a round, by counting them."""
    buffer_bits, columns = 8 * RATE_BYTES, STATE_BITS // 5
    if technology.cost_model == "counted":
        # Two gates for each column's parity, θ and χ for each bit of the state, and for each bit of
        # the buffer one that loads it and one that absorbs it.
        gates = 2 * (columns + STATE_BITS + buffer_bits)
        logic = held(STATE_BITS + buffer_bits) + Logic(selectors=gates)
        return logic.component(NAME, technology)
    # A six-input LUT takes a column's parity whole, and absorbs together with χ.
    luts = columns + 2 * STATE_BITS + buffer_bits
    return Component(NAME, {COUNTED: luts}, {COUNTED: STATE_BITS + buffer_bits})


def busy_cycles(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Those that the unit spends on the permutations of one SHAKE256."""
    return PERMUTATION_CYCLES * permutations(absorbed_bytes, squeezed_bytes)


def permutations(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Padding always adds a byte, and the last absorbed block also gives the first output."""
    return absorbed_bytes // RATE_BYTES + ceil_div(squeezed_bytes, RATE_BYTES)
