"""Torsion generators on y² = x³ + x, by the rule of Koziel et al. 2018, section 2.5."""

from itertools import count
from typing import NamedTuple

import gmpy2

from isosim.algorithms.curves.montgomery import multiply
from isosim.algorithms.element import Pair, Point
from isosim.algorithms.number import Number, as_pair
from isosim.caches import cached


class Generator(NamedTuple):
    """P = (x, y) over GF(p), the cofactor's multiple of the point with abscissa `seed`."""

    seed: int
    point: Pair
    basis: tuple[Pair, Pair, Pair]
    """x(P), x(Q) and x(P − Q), where Q = τ(P) = (−x, iy)."""


@cached(64)
def generator(p: int, ell: int, exponent: int) -> Generator:
    """The generator of order ell^exponent with the smallest seed."""
    for seed in count(1):
        if gmpy2.legendre(seed**3 + seed, p) != 1:
            continue
        if ell == 2 and gmpy2.legendre(seed, p) == 1:
            continue  # The group is cyclic, and such a point is a double.
        x = _multiply(p, seed, (p + 1) // ell**exponent)
        if x and _multiply(p, x, ell ** (exponent - 1)) is not None:
            break
    assert x is not None
    y = int(gmpy2.powmod(x**3 + x, (p + 1) // 4, p))
    # The chord through P and −Q has the slope y(1 + i) / 2x.
    difference = (0, (x * x + 1) * pow(2 * x, -1, p) % p)
    return Generator(seed, (x, y), ((x, 0), (p - x, 0), difference))


def _multiply(p: int, x: int, scalar: int) -> int | None:
    """x([scalar]P), or None at infinity."""
    base = Number.of((x, 0), p)
    multiple = multiply(Point(base, base.constant(1)), scalar, a24=base.constant((p + 1) // 2))
    if as_pair(multiple.z) == (0, 0):
        return None
    return as_pair(multiple.x * multiple.z.invert())[0]
