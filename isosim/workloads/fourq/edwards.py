"""The complete group law of Hisil, Wong, Carter and Dawson, in Costello and Longa's coordinates."""

from typing import NamedTuple

from isosim.algorithms.element import Element
from isosim.workloads.fourq.parameters import D


class Projective(NamedTuple):
    """R4 in the papers."""

    x: Element
    y: Element
    z: Element


class Extended(NamedTuple):
    """R1: T = XY/Z is kept as two factors, as a doubling does not need it."""

    x: Element
    y: Element
    z: Element
    ta: Element
    tb: Element

    @property
    def projective(self) -> Projective:
        """The same point without T."""
        return Projective(self.x, self.y, self.z)


class Augend(NamedTuple):
    """R3: (Y + X, Y − X, Z, T)."""

    plus: Element
    minus: Element
    z: Element
    t: Element


class Addend(NamedTuple):
    """R2: (Y + X, Y − X, 2Z, 2dT)."""

    plus: Element
    minus: Element
    z2: Element
    t2d: Element


def lift(x: Element, y: Element) -> Extended:
    """The affine point (x, y), with Z = 1."""
    return Extended(x, y, x.constant(1), x, y)


def augend(point: Extended) -> Augend:
    """Costs 1M."""
    return Augend(point.y + point.x, point.y - point.x, point.z, point.ta * point.tb)


def addend(point: Extended) -> Addend:
    """Costs 2M."""
    plus, minus, z, t = augend(point)
    return Addend(plus, minus, z.twice(), t * t.constant(2 * D[0], 2 * D[1]))


def double(point: Projective) -> Extended:
    """Costs 3M + 4S."""
    xx, yy, zz = (coordinate.square() for coordinate in point)
    total, difference = yy + xx, yy - xx
    cross, rest = (point.x + point.y).square() - total, zz.twice() - difference
    return Extended(cross * rest, total * difference, difference * rest, cross, total)


def add(left: Augend, right: Addend) -> Extended:
    """Costs 7M."""
    plus, minus = left.plus * right.plus, left.minus * right.minus
    z, t = left.z * right.z2, left.t * right.t2d
    cross, total, below, above = plus - minus, plus + minus, z - t, z + t
    return Extended(cross * below, total * above, below * above, cross, total)


def affine(point: Projective) -> tuple[Element, Element]:
    """(X/Z, Y/Z), with one inversion."""
    scale = point.z.invert()
    return point.x * scale, point.y * scale


def residual(x: Element, y: Element) -> Element:
    """Zero exactly on the curve. Costs 2M + 2S."""
    xx, yy = x.square(), y.square()
    return yy - xx - 1 - xx * x.constant(*D) * yy


def multiply(point: Extended, scalar: int) -> Extended:
    """By doubling and adding, for a public scalar from 1 up."""
    result, step = point, addend(point)
    for bit in f"{scalar:b}"[1:]:
        result = double(result.projective)
        if bit == "1":
            result = add(augend(result), step)
    return result
