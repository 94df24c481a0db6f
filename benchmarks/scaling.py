"""The time of one operation, from 434 to 3,072 bits."""

from itertools import count

import gmpy2

import isosim
from benchmarks.engine import engine_seconds
from benchmarks.measuring import report


def sidh_prime(bits: int) -> dict[str, int]:
    """The first prime of exactly this size, with its two torsions of about equal size."""
    e2 = bits // 4 * 2 - 8
    for e3 in count(int(e2 / 1.585), -1):
        least = 2 ** (bits - 1) // (2**e2 * 3**e3) + 1
        for f in range(least, 2 * least - 1):
            if f % 2 and f % 3 and gmpy2.is_prime(2**e2 * 3**e3 * f - 1):
                return {"e2": e2, "e3": e3, "f": f}
    raise AssertionError("the loop does not end")


def nanoseconds(prime: object) -> float:
    """The engine's mean time for a product or a sum, in an exchange at this prime."""
    design = {"prime": prime}
    operations = sum(isosim.run({"design": design}).operations.values())
    return 1e9 * engine_seconds(design) / operations


def main() -> None:
    """Prints how an operation's time grows, against the square of the prime's size."""
    smallest = nanoseconds("p434")
    report("434 bits", smallest, "ns")
    for bits, prime in ((751, "p751"), (1533, "p1533"), (3072, sidh_prime(3072))):
        limit = round((bits / 434) ** 2, 1)
        report(
            f"{bits:,} bits, as long as at 434", nanoseconds(prime) / smallest, "times", most=limit
        )
