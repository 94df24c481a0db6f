"""`workload: fourq`, one scalar multiplication on the curve FourQ."""

from typing import Literal

from isosim.design.keys import key
from isosim.design.workload import WorkloadKeys
from isosim.workloads.fourq.workload import FourQ


class FourQKeys(WorkloadKeys):
    """How the scalar multiplication is done, and whether it clears the cofactor."""

    method: Literal["endomorphisms", "ladder"] = key(
        "endomorphisms", "A table of 8 points and a scalar unit, or a Montgomery ladder without"
    )
    ladder_bits: Literal[246, 256] = key(
        246, "For the method `ladder`: its steps. For 246, the host first reduces the scalar"
    )
    clear_cofactor: bool = key(False, "Multiply the point by 392 first")

    @property
    def problem(self) -> str:
        """Clearing the cofactor changes the result, so it is a problem of its own."""
        return "FourQ with cofactor clearing" if self.clear_cofactor else "FourQ"

    def idle_keys(self) -> list[str]:
        """Only the ladder has a number of steps."""
        return [] if self.method == "ladder" else ["ladder_bits"]

    def workload(self) -> FourQ:
        """The scalar multiplication by the chosen method."""
        return FourQ(self.ladder_bits if self.method == "ladder" else None, self.clear_cofactor)


KEYS = FourQKeys
