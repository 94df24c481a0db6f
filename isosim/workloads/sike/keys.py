"""`workload: sike`: key generation, encapsulation and decapsulation."""

from pathlib import Path
from typing import Annotated, ClassVar

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.design.isogeny_keys import IsogenyKeys
from isosim.design.keys import ADDED, key
from isosim.design.offers import Choices
from isosim.design.prime_key import prime_label, prime_of
from isosim.workloads.sike.workload import Sike, parameters_for


class SikeKeys(IsogenyKeys):
    """The prime decides SIKE's other parameters."""

    side_by_side: Annotated[bool, ADDED] = key(
        False, "Encapsulation runs its two walks as one task, for more registers and ROM"
    )

    driver = Path(__file__).parent / "driver"
    offered: ClassVar[Choices] = {**IsogenyKeys.offered, "side_by_side": (False, True)}

    @property
    def problem(self) -> str:
        """Such as "SIKE p434"."""
        return f"SIKE {prime_label(self.prime)}"

    def workload(self) -> Sike:
        """The three operations with this prime's parameter set."""
        return Sike(
            parameters_for(prime_of(self.prime)), FORMULAS[self.formulas], self.side_by_side
        )


KEYS = SikeKeys
