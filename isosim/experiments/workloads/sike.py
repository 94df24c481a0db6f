"""`workload: sike`: key generation, encapsulation and decapsulation."""

from isosim.algorithms.formula_set import FORMULAS
from isosim.algorithms.sike import Sike, parameters_for
from isosim.experiments.isogeny_keys import IsogenyKeys
from isosim.experiments.prime_key import prime_label, prime_of


class SikeKeys(IsogenyKeys):
    @property
    def problem(self) -> str:
        return f"SIKE {prime_label(self.prime)}"

    def workload(self) -> Sike:
        return Sike(parameters_for(prime_of(self.prime)), FORMULAS[self.formulas])


KEYS = SikeKeys
