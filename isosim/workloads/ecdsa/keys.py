"""`workload: ecdsa`, the verification of one signature."""

from pathlib import Path
from typing import ClassVar

from isosim.algorithms.curves.nist import CurveName, nist_curves
from isosim.design.keys import integer_key, key
from isosim.design.offers import Choices
from isosim.design.workload import WorkloadKeys
from isosim.workloads.ecdsa.workload import EcdsaVerification


class EcdsaKeys(WorkloadKeys):
    """The curve, and the size of the two tables of multiples."""

    driver = Path(__file__).parent / "driver"
    offered: ClassVar[Choices] = {"window_bits": (1, 2, 3, 4, 5)}

    curve: CurveName = key("P-256", "The curve, from FIPS 186-4")
    window_bits: int = integer_key(
        4, "The bits of a scalar for each addition; the tables take 5 · 2^bits registers", 1, 5
    )

    @property
    def problem(self) -> str:
        """Such as "ECDSA P-256"."""
        return f"ECDSA {self.curve}"

    def workload(self) -> EcdsaVerification:
        """The verification on this curve."""
        return EcdsaVerification(nist_curves()[self.curve], self.window_bits)


KEYS = EcdsaKeys
