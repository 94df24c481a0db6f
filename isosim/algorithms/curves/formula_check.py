"""Checks a user's formulas against affine arithmetic and Vélu's formulas.

The plain evaluation runs the same formulas as the machine, so it cannot see a wrong one. Formulas
are rational functions, and cannot branch, so random points of a 128-bit field expose a wrong one.
"""

from random import Random

from isosim.algorithms.curves.formula_set import Curve, FormulaSet, IsogenyFormulas, RunFormulas
from isosim.algorithms.curves.variables import BASIS, COEFFICIENT, KERNEL, MASK
from isosim.algorithms.curves.velu import Affine, AffineCurve, abscissa, divide, equal
from isosim.algorithms.element import Element, Point
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.program import Program, Task
from isosim.algorithms.state import Variable
from isosim.caches import cached
from isosim.errors import CheckError

_PRIME = 2**62 * 3**40 * 5 - 1
_STEPS = 4
"""Isogenies in a row, each on the curve that the last one left."""
_KEYS = ((1, 0), (1, 1), (6, 0), (6, 63), (33, 0x1_2D4B_96E2), (64, 0x5C39_A7E1_0F68_B2D5))
"""(bits, key)"""


@cached(64)
def check_formulas(name: str, formulas: FormulaSet) -> None:
    """Compares a set with affine arithmetic, and raises `CheckError` with the field at fault."""
    random = Random(0)
    for part, side, degree in (("four", formulas.four, 4), ("three", formulas.three, 3)):
        if fault := _isogeny_fault(side, degree, random):
            raise CheckError(f"formulas: in {name}, {part}.{fault}")
    if fault := _ladder_fault(formulas, random):
        raise CheckError(f"formulas: in {name}, {fault}")


def _scale(random: Random) -> Element:
    return Number.of((random.randrange(_PRIME), random.randrange(_PRIME)), _PRIME)


def _projective(point: Affine, random: Random) -> Point:
    z = _scale(random)
    return Point(abscissa(point) * z, z)


def _kernel(curve: AffineCurve, degree: int, random: Random) -> Affine:
    """A point of order degree^_STEPS that is not above (0, 0), which the protocols avoid."""
    order, ell = degree**_STEPS, 2 if degree == 4 else 3
    while True:
        point = curve.multiply((curve.p + 1) // order, curve.random_point(random))
        bottom = curve.multiply(order // ell, point)
        if bottom is not None and as_pair(bottom[0]) != (0, 0):
            return point


def _isogeny_fault(formulas: IsogenyFormulas, degree: int, random: Random) -> str | None:
    if formulas.degree != degree:
        return f"degree must be {degree}"
    reference, c = AffineCurve.montgomery((6, 0), _PRIME), _scale(random)
    curve = formulas.from_coefficients(6 * c, c)
    if not equal(divide(*formulas.to_coefficients(curve)), reference.a2):
        return "to_coefficients does not undo from_coefficients"
    generator = _kernel(reference, degree, random)
    for remaining in reversed(range(_STEPS)):
        point = reference.random_point(random)
        multiple = formulas.multiply(_projective(point, random), curve)
        if not equal(divide(*multiple), abscissa(reference.multiply(degree, point))):
            return f"multiply does not give [{degree}]P"
        if formulas.run and (fault := _run_fault(formulas.run, degree, reference, curve, random)):
            return fault
        kernel = reference.multiply(degree**remaining, generator)
        if kernel is None or as_pair(abscissa(reference.add(kernel, kernel))) == (0, 0):
            return "image must send the dual isogeny's kernel above (0, 0)"
        expected, (image,) = reference.isogeny(kernel, point)
        curve, kept = formulas.derive(_projective(kernel, random))
        if len(kept) != formulas.kept:
            return f"kept is {formulas.kept}, but derive keeps {len(kept)} values"
        reference = AffineCurve.montgomery(
            as_pair(divide(*formulas.to_coefficients(curve))), _PRIME
        )
        if reference.j_invariant != expected.j_invariant:
            return "derive does not give the curve that Vélu's formulas do"
        x = divide(*formulas.image(_projective(point, random), kept))
        if reference.position(x) != expected.position(abscissa(image)):
            return "image does not give the point that Vélu's formulas do"
        generator = reference.lift(divide(*formulas.image(_projective(generator, random), kept)))
    return None


def _run_fault(
    run: RunFormulas, degree: int, reference: AffineCurve, curve: Curve, random: Random
) -> str | None:
    expected = reference.random_point(random)
    point, carried = run.start(_projective(expected, random), curve)
    for step in ("start", *["multiply"] * _STEPS):
        if len(carried) != run.carried:
            return f"run.carried is {run.carried}, but {step} carries {len(carried)} values"
        if not equal(divide(*point), abscissa(expected)):
            return f"run.{step} gives the wrong point, or the step before it the wrong values"
        point, carried = run.multiply(point, carried)
        expected = reference.multiply(degree, expected)
    return None


def _ladder_fault(formulas: FormulaSet, random: Random) -> str | None:
    curve = AffineCurve.montgomery(as_pair(_scale(random)), _PRIME)
    p, q = curve.random_point(random), curve.random_point(random)
    given = (*map(abscissa, (p, q, curve.subtract(p, q))), curve.a2, _scale(random))
    inputs = (*BASIS, COEFFICIENT, MASK)
    values = {variable.name: as_pair(value) for variable, value in zip(inputs, given, strict=True)}
    outputs = tuple(part for part in KERNEL if isinstance(part, Variable))
    for bits, key in _KEYS:
        expected = abscissa(curve.add(p, curve.multiply(key, q)))
        for randomize in (False, True):
            calls = formulas.three_point_ladder(bits, randomize)
            program = Program(curve.p, (Task("ladder", tuple(calls), inputs, outputs, bits),))
            x, z = PlainRunner(program).run("ladder", "ladder", values, key).values()
            if not equal(divide(Number.of(x, curve.p), Number.of(z, curve.p)), expected):
                return f"three_point_ladder does not give P + [{key}]Q"
    return None
