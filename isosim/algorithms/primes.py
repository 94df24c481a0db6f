"""Primes of the form 2^e2·3^e3·f − 1."""

import math
from dataclasses import dataclass
from functools import cached_property

import gmpy2

from isosim.errors import InputError

MAX_BITS = 4096


@dataclass(frozen=True)
class Prime:
    """2^e2·3^e3·f − 1. Making one that is not prime raises `InputError`."""

    e2: int
    e3: int
    f: int = 1

    def __post_init__(self) -> None:
        if self.e2 < 2 or self.e3 < 0 or self.f < 1:
            raise InputError("a prime needs e2 ≥ 2, e3 ≥ 0 and f ≥ 1")
        # The exponents are checked first, so that a huge one is never raised to.
        if max(self.e2, self.e3) > MAX_BITS or self.value.bit_length() > MAX_BITS:
            raise InputError(f"a prime has at most {MAX_BITS:,} bits")
        if not gmpy2.is_prime(self.value):
            raise InputError(f"{self} is not prime{self._nearest_hint()}")

    @cached_property
    def value(self) -> int:
        """The prime as an integer."""
        return int(2**self.e2 * 3**self.e3 * self.f - 1)

    def __str__(self) -> str:
        three = f"·3^{self.e3}" if self.e3 else ""
        return f"2^{self.e2}{three}{f'·{self.f}' if self.f > 1 else ''} − 1"

    def _nearest_hint(self) -> str:
        if self.value.bit_length() > 1024:  # The search would take seconds.
            return ""
        smooth = (self.value + 1) // self.f
        factors = 6 if self.e3 else 2
        cofactors = (f for f in range(self.f, self.f + 10_000) if math.gcd(f, factors) == 1)
        found = next((f for f in cofactors if gmpy2.is_prime(smooth * f - 1)), None)
        return f"; f = {found} gives one" if found else ""


NAMED_PRIMES = {
    "p434": (216, 137, 1),
    "p503": (250, 159, 1),
    "p610": (305, 192, 1),
    "p751": (372, 239, 1),
    "p1019": (508, 319, 35),
    "p1533": (776, 477, 1),
    # SQIsign's, by e2. Round 2 has 248, 376 and 500; round 3 has 324, 500 and 664.
    "sqisign248": (248, 0, 5),
    "sqisign324": (324, 0, 3),
    "sqisign376": (376, 0, 65),
    "sqisign500": (500, 0, 27),
    "sqisign664": (664, 0, 17),
}
