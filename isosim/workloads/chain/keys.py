"""`workload: chain`: a three-point ladder, and the 2^e-isogeny whose kernel it computes."""

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.algorithms.primes import MAX_BITS
from isosim.design.isogeny_keys import IsogenyKeys
from isosim.design.keys import integer_key
from isosim.design.prime_key import prime_label, prime_of
from isosim.workloads.chain.workload import IsogenyChain


class ChainKeys(IsogenyKeys):
    """The isogeny keys, and a length, which may be less than the prime allows."""

    chain_length: int | None = integer_key(
        None, "The e of the 2^e-isogeny, odd or even. The default is the prime's e2", 2, MAX_BITS
    )

    @property
    def problem(self) -> str:
        """Such as "Chain p434". A length that was given is part of it."""
        length = "" if self.chain_length is None else f" of 2^{self.chain_length}"
        return f"Chain{length} {prime_label(self.prime)}"

    def workload(self) -> IsogenyChain:
        """The chain over this prime, in the chosen formulas."""
        prime = prime_of(self.prime)
        return IsogenyChain(prime, self.chain_length or prime.e2, FORMULAS[self.formulas])


KEYS = ChainKeys
