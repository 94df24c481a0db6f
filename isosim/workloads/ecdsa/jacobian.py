"""Fast formulas for y² = x³ − 3x + b, where (X : Y : Z) stands for (X/Z², Y/Z³).

An addition is wrong if the two points have the same x. It then gives Z = 0, and Z stays 0 through
all later steps, so one test at the end finds every such case. Here M is a product, S a square, and
D a difference of two products, which a machine may reduce only once.
"""

from typing import NamedTuple

from isosim.algorithms.element import Element


class Jacobian(NamedTuple):
    """A point that keeps 2Y in place of Y, which saves additions in each doubling."""

    x: Element
    twice_y: Element
    z: Element


def double(point: Jacobian) -> Jacobian:
    """Costs 3M + 3S + 1D."""
    x, twice_y, z = point
    zz, yy4 = z.square(), twice_y.square()
    third = (x - zz) * (x + zz)
    slope, scaled_x = third.twice() + third, x * yy4
    new_x = slope.square() - scaled_x.twice()
    return Jacobian(new_x, slope.twice() * (scaled_x - new_x) - yy4.square(), twice_y * z)


def add_affine(point: Jacobian, x: Element, twice_y: Element) -> Jacobian:
    """The sum with a point whose Z is 1, by madd-2007-bl. Costs 6M + 3S + 1D."""
    zz = point.z.square()
    run, rise = x * zz - point.x, twice_y * (zz * point.z) - point.twice_y
    twice_run = run.twice()
    scale = twice_run.square()
    cubed, scaled_x = run * scale, point.x * scale
    new_x = rise.square() - cubed - scaled_x.twice()
    new_y = rise * (scaled_x - new_x) - point.twice_y * cubed
    return Jacobian(new_x, new_y.twice(), point.z * twice_run)


def add(point: Jacobian, other: Jacobian, zz: Element, zzz: Element) -> Jacobian:
    """The sum with a point whose Z² and Z³ are known. Costs 3M more than `add_affine`."""
    scaled = Jacobian(point.x * zz, point.twice_y * zzz, point.z)
    total = add_affine(scaled, other.x, other.twice_y)
    return total._replace(z=total.z * other.z)


class CoZ(NamedTuple):
    """Two points (X, Y) with the same Z, which is not kept."""

    step_x: Element
    step_y: Element
    x: Element
    y: Element


def start_co_z(x: Element, y: Element) -> tuple[CoZ, Element]:
    """[2]P as the step, beside P, from an affine P. Their Z comes second."""
    z, third = y.twice(), x.square() - 1
    zz, slope = z.square(), third.twice() + third
    scaled_x, scaled_y = x * zz, y * z * zz
    step_x = slope.square() - scaled_x.twice()
    return CoZ(step_x, slope * (scaled_x - step_x) - scaled_y, scaled_x, scaled_y), z


def advance_co_z(points: CoZ) -> tuple[CoZ, Element]:
    """Adds the step to the point, by Meloni's formula in 4M + 2S. Z's factor comes second."""
    run, rise = points.x - points.step_x, points.y - points.step_y
    scale = run.square()
    step_x, scaled_x = points.step_x * scale, points.x * scale
    step_y, new_x = points.step_y * (scaled_x - step_x), rise.square() - step_x - scaled_x
    return CoZ(step_x, step_y, new_x, rise * (step_x - new_x) - step_y), run
