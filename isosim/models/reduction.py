"""How a multiplier brings a product below 2p, as far as that decides the result's bits."""

from typing import NamedTuple


class Reduction(NamedTuple):
    """One of two methods. Neither ends in a conditional subtraction.

    Montgomery's gives (x + qp) / R, for the q below R that makes it whole. That integer does not
    depend on how the hardware finds q.

    A *fold* replaces x by (x mod 2^n) + (2^n − p)·(x div 2^n), where p has n bits. It suits a prime
    just below a power of two, and leaves the values unscaled.
    """

    montgomery_bits: int = 0
    """R = 2^montgomery_bits. It is 0 for folds."""
    folds: int = 0
    """How many follow each other. It is 0 for Montgomery's method."""
