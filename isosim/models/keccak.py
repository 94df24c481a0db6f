"""A Keccak-f[1600] unit that does one round a cycle, for SHAKE256. A library gives its values."""

from isosim.models.technologies.structure import COUNTED, Component
from isosim.models.words import ceil_div

STATE_BITS = 1600
RATE_BYTES = 136
PERMUTATION_CYCLES = 24

# A LUT for each column parity, two for each state bit (θ, then χ with absorbing), and one for each
# buffer bit.
COMPONENT = Component(
    "keccak",
    logic={COUNTED: STATE_BITS // 5 + 2 * STATE_BITS + 8 * RATE_BYTES},
    ffs={COUNTED: STATE_BITS + 8 * RATE_BYTES},
)


def permutations(absorbed_bytes: int, squeezed_bytes: int) -> int:
    """Padding always adds a byte, and the last absorbed block also gives the first output."""
    return absorbed_bytes // RATE_BYTES + ceil_div(squeezed_bytes, RATE_BYTES)
