"""The design key `prime`: a name, or the exponents and the cofactor."""

from typing import Annotated

from pydantic import AfterValidator

from isosim.algorithms.primes import MAX_BITS, NAMED_PRIMES, Prime
from isosim.caches import cached
from isosim.design.keys import Keys, expected, key
from isosim.errors import InfeasibleError, InputError

ACCEPTS = f"{', '.join(NAMED_PRIMES)}, or {{e2: 62, e3: 40, f: 5}} for 2^e2·3^e3·f − 1"


class PrimeForm(Keys):
    """A prime given as 2^e2·3^e3·f − 1, in place of a name."""

    e2: int = key(..., "The exponent of 2", "an integer", ge=2)
    e3: int = key(0, "The exponent of 3", "an integer", ge=0)
    f: int = key(1, "The cofactor", "an integer", ge=1)


def _canonical(value: str | PrimeForm) -> str | PrimeForm:
    if isinstance(value, str):
        if value.lower() not in NAMED_PRIMES:
            raise ValueError(expected(ACCEPTS, value))
        return value.lower()
    if max(value.e2, value.e3, value.f.bit_length()) > MAX_BITS:
        raise ValueError(f"a prime has at most {MAX_BITS:,} bits")
    form = value.e2, value.e3, value.f
    return next((name for name, named in NAMED_PRIMES.items() if named == form), value)


PrimeKey = Annotated[str | PrimeForm, AfterValidator(_canonical)]


@cached(64)
def prime_of(value: str | PrimeForm) -> Prime:
    """The prime that the key's value stands for. A composite number is infeasible."""
    form = NAMED_PRIMES[value] if isinstance(value, str) else (value.e2, value.e3, value.f)
    try:
        return Prime(*form)
    except InputError as error:
        raise InfeasibleError(f"prime: {error}") from None


def prime_label(value: str | PrimeForm) -> str:
    """The key's value as a problem's title shows it: the name, or the formula."""
    if isinstance(value, str):
        return value
    three = f"·3^{value.e3}" if value.e3 else ""
    return f"2^{value.e2}{three}{f'·{value.f}' if value.f > 1 else ''} − 1"
