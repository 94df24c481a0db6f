"""`workload: sike`: key generation, encapsulation and decapsulation."""

from pathlib import Path

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.design.isogeny_keys import IsogenyKeys
from isosim.design.prime_key import prime_label, prime_of
from isosim.workloads.sike.workload import Sike, parameters_for


class SikeKeys(IsogenyKeys):
    """The isogeny keys alone, as the prime decides SIKE's other parameters."""

    driver = Path(__file__).parent / "driver"

    @property
    def problem(self) -> str:
        """Such as "SIKE p434"."""
        return f"SIKE {prime_label(self.prime)}"

    def workload(self) -> Sike:
        """The three operations with this prime's parameter set."""
        return Sike(parameters_for(prime_of(self.prime)), FORMULAS[self.formulas])


KEYS = SikeKeys
