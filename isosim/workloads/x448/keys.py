"""`workload: x448`, one scalar multiplication on Curve448 (RFC 7748, section 4.2)."""

from pathlib import Path

from isosim.algorithms.curves.x_only import XOnly
from isosim.design.workload import WorkloadKeys


class X448Keys(WorkloadKeys):
    """The function has no parameters."""

    # The C calls of the two functions differ only in their constants.
    driver = Path(__file__).parent.parent / "x25519" / "driver"

    @property
    def problem(self) -> str:
        """The function's name."""
        return "X448"

    def workload(self) -> XOnly:
        """The ladder on this curve."""
        return XOnly(modulus=2**448 - 2**224 - 1, a=156326, cofactor=4, base_u=5)


KEYS = X448Keys
