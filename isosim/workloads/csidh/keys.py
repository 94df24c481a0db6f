"""`workload: csidh`, one group action."""

from math import prod
from typing import Annotated, Literal

import gmpy2
from pydantic import Field

from isosim.algorithms.primes import MAX_BITS
from isosim.design.keys import integer_key, key
from isosim.design.workload import WorkloadKeys
from isosim.errors import InfeasibleError
from isosim.workloads.csidh.workload import GroupAction

MAX_DEGREES, MAX_DEGREE = 512, 65_535

_CSIDH_512 = (*(degree for degree in range(3, 374) if gmpy2.is_prime(degree)), 587)
_Degrees = Annotated[
    tuple[Annotated[int, Field(ge=3, le=MAX_DEGREE)], ...],
    Field(min_length=1, max_length=MAX_DEGREES),
]


class CsidhKeys(WorkloadKeys):
    """The parameter set, and the order in which its degrees are worked through."""

    degrees: Literal[512] | _Degrees = key(
        512,
        "The degrees of CSIDH-512, or your own. p is 4 times their product, less 1",
        f"512, or a list of up to {MAX_DEGREES} odd primes below {MAX_DEGREE + 1:,}",
    )
    exponent_bound: int = integer_key(5, "Each exponent lies between minus and plus this", 1, 100)
    batches: int = integer_key(
        5, "The groups of degrees that share their points. A batch has at least one", 1, MAX_DEGREES
    )
    batching: Literal["interleaved", "contiguous"] = key(
        "interleaved", "Whether the ordered degrees are dealt out to the batches, or cut into runs"
    )
    order: Literal["descending", "ascending"] | _Degrees = key(
        "descending",
        "The order in which the degrees are tried",
        "descending, ascending, or a list with each degree once",
    )

    @property
    def _degrees(self) -> tuple[int, ...]:
        return _CSIDH_512 if self.degrees == 512 else self.degrees

    @property
    def problem(self) -> str:
        """Such as "CSIDH-512". Another list of degrees, or another bound, is another problem."""
        degrees = sorted(self._degrees)
        name = "CSIDH-512" if tuple(degrees) == _CSIDH_512 else f"CSIDH over {degrees}"
        is_usual = self.exponent_bound == CsidhKeys.model_fields["exponent_bound"].default
        return name if is_usual else f"{name}, exponents to {self.exponent_bound}"

    def check(self) -> None:
        """Refuses degrees that give no prime p, and an order of other degrees."""
        degrees = self._degrees
        for degree in degrees:
            if not gmpy2.is_prime(degree) or degrees.count(degree) > 1:
                raise InfeasibleError(
                    f"degrees: each must be a prime and stand once, unlike {degree}"
                )
        modulus = 4 * prod(degrees) - 1
        if modulus.bit_length() > MAX_BITS:
            raise InfeasibleError(f"degrees: p may have at most {MAX_BITS:,} bits")
        if not gmpy2.is_prime(modulus):
            others = (n for n in range(3, MAX_DEGREE) if gmpy2.is_prime(n) and n not in degrees)
            mending = next((n for n in others if gmpy2.is_prime((modulus + 1) * n - 1)), None)
            advice = f"; it is with {mending} added" if mending else ""
            raise InfeasibleError(f"degrees: 4 times their product, less 1, is not prime{advice}")
        if self.exponent_bound >= modulus:
            raise InfeasibleError(
                f"exponent_bound: the core counts in GF(p), so up to {modulus - 1}"
            )
        if not isinstance(self.order, str) and sorted(self.order) != sorted(degrees):
            raise InfeasibleError("order: the list must hold each of the degrees once")

    def idle_keys(self) -> list[str]:
        """There is only one way to make one batch, or a batch of each degree."""
        return [] if 1 < self.batches < len(self._degrees) else ["batching"]

    def workload(self) -> GroupAction:
        """The action, with the degrees in their batches."""
        self.check()
        order = self.order
        if isinstance(order, str):
            order = tuple(sorted(self._degrees, reverse=order == "descending"))
        total, count = len(order), min(self.batches, len(order))
        batches = (
            order[number::count]
            if self.batching == "interleaved"
            else order[number * total // count : (number + 1) * total // count]
            for number in range(count)
        )
        return GroupAction(self._degrees, self.exponent_bound, tuple(batches))


KEYS = CsidhKeys
