"""`workload: x25519`, one scalar multiplication on Curve25519 (RFC 7748, section 4.1)."""

from pathlib import Path

from isosim.algorithms.curves.x_only import XOnly
from isosim.design.workload import WorkloadKeys


class X25519Keys(WorkloadKeys):
    """The function has no parameters."""

    driver = Path(__file__).parent / "driver"

    @property
    def problem(self) -> str:
        """The function's name."""
        return "X25519"

    def workload(self) -> XOnly:
        """The ladder on this curve."""
        return XOnly(modulus=2**255 - 19, a=486662, cofactor=8, base_u=9)


KEYS = X25519Keys
