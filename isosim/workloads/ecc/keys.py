"""`workload: ecc`, one scalar multiplication on a NIST curve."""

from typing import Literal

from isosim.algorithms.curves.nist import CurveName, nist_curves
from isosim.design.keys import key
from isosim.design.workload import WorkloadKeys
from isosim.workloads.ecc.workload import Ecc


class EccKeys(WorkloadKeys):
    """The curve, and the addition law that the scalar multiplication uses."""

    curve: CurveName = key("P-256", "The curve, from FIPS 186-4")
    point_formulas: Literal["general", "minus3"] = key(
        "general",
        "One complete addition law for any curve, or an addition and a doubling for a = −3",
    )

    @property
    def problem(self) -> str:
        """Such as "ECC P-256". Both kinds of formulas compete on one front."""
        return f"ECC {self.curve}"

    def workload(self) -> Ecc:
        """The scalar multiplication on this curve, in the chosen formulas."""
        return Ecc(nist_curves()[self.curve], self.point_formulas == "minus3")


KEYS = EccKeys
