"""A constant-time inversion unit: the divsteps of Bernstein and Yang (TCHES 2019)."""

from typing import NamedTuple

_ADDITIONS_A_STEP = 3

# Loading the operand, giving the result its sign, and reducing it.
_CYCLES_BESIDE_STEPS = 3


class Inverter(NamedTuple):
    """Takes a residue below 2p to the fully reduced residue of its inverse, and 0 to 0."""

    modulus: int
    montgomery_bits: int
    adders: int = 1
    """With two, each step but the first begins in the last cycle of the one before."""

    @property
    def steps(self) -> int:
        """Enough for any operand, by the paper's Theorem 11.2."""
        bits = self.modulus.bit_length() + 1
        return (49 * bits + (80 if bits < 46 else 57)) // 17

    @property
    def latency(self) -> int:
        """From a start to the first cycle in which the inverse can be written."""
        overlapped = (self.adders - 1) * (self.steps - 1)
        return _ADDITIONS_A_STEP * self.steps - overlapped + _CYCLES_BESIDE_STEPS

    @property
    def scale(self) -> int:
        """R², which makes the inverse of a Montgomery residue a Montgomery residue again."""
        return pow(2, 2 * self.montgomery_bits, self.modulus)
