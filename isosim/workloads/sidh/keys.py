"""`workload: sidh`, a whole key exchange."""

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.design.isogeny_keys import FormulasKey, IsogenyKeys
from isosim.design.keys import key
from isosim.design.prime_key import prime_label, prime_of
from isosim.workloads.sidh.workload import Sidh


class SidhKeys(IsogenyKeys):
    """The isogeny keys, with the formulas of Costello, Longa and Naehrig by default."""

    formulas: FormulasKey = IsogenyKeys.with_default("formulas", "cln16")
    randomize: bool = key(False, "Randomise the ladders' projective coordinates")

    @property
    def problem(self) -> str:
        """Such as "SIDH p751"."""
        return f"SIDH {prime_label(self.prime)}"

    def workload(self) -> Sidh:
        """Both parties' key generation and shared secret over this prime."""
        return Sidh(prime_of(self.prime), FORMULAS[self.formulas], self.randomize)


KEYS = SidhKeys
