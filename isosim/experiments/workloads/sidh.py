"""`workload: sidh`, a whole key exchange."""

from isosim.algorithms.formula_set import FORMULAS
from isosim.algorithms.sidh import Sidh
from isosim.experiments.isogeny_keys import FormulasKey, IsogenyKeys, formulas_key
from isosim.experiments.keys import key
from isosim.experiments.prime_key import prime_label, prime_of


class SidhKeys(IsogenyKeys):
    formulas: FormulasKey = formulas_key("cln16")
    randomize: bool = key(False, "Randomise the ladders' projective coordinates")

    @property
    def problem(self) -> str:
        return f"SIDH {prime_label(self.prime)}"

    def workload(self) -> Sidh:
        return Sidh(prime_of(self.prime), FORMULAS[self.formulas], self.randomize)


KEYS = SidhKeys
