from itertools import product

import pytest
from cryptography.hazmat.primitives.asymmetric import ec

import isosim
from isosim.algorithms.curves import weierstrass
from isosim.algorithms.curves.nist import nist_curves
from isosim.algorithms.curves.weierstrass import WeierstrassPoint
from isosim.algorithms.number import Number, as_pair
from tests.support import FOLDING_CORES, sets

LIBRARY = {
    "P-224": ec.SECP224R1,
    "P-256": ec.SECP256R1,
    "P-384": ec.SECP384R1,
    "P-521": ec.SECP521R1,
}
P = 43


def multiple(curve, scalar):
    numbers = ec.derive_private_key(scalar, LIBRARY[curve]()).public_key().public_numbers()
    return [hex(numbers.x), hex(numbers.y)]


def run(curve, inputs=None, **keys):
    return isosim.run(**{"machine": "carmela", **keys}, workload="ecc", curve=curve, inputs=inputs)


@pytest.mark.parametrize("curve", LIBRARY)
@pytest.mark.parametrize("formulas", ["general", "minus3"])
def test_every_scalar_agrees_with_the_library_in_the_same_cycles(curve, formulas):
    order, cycles = nist_curves()[curve].order, set()
    for scalar in 1, 2, order // 3, order - 1:
        result = run(curve, {"scalar": scalar}, point_formulas=formulas)
        assert result.outputs["result"] == multiple(curve, scalar)
        assert result.verified
        cycles.add(result.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("curve", LIBRARY)
def test_a_given_point_yields_the_librarys_shared_secret(curve):
    ours, theirs = (ec.derive_private_key(key, LIBRARY[curve]()) for key in (3**130, 7**70))
    result = run(curve, {"scalar": 3**130, "point": multiple(curve, 7**70)}, mac_bits=128)
    shared = ours.exchange(ec.ECDH(), theirs.public_key())
    assert int(result.outputs["result"][0], 16) == int.from_bytes(shared)


@pytest.mark.parametrize("curve", ["P-256", "P-384", "P-521"])
def test_the_systolic_core_runs_the_curves_whose_primes_it_takes(curve):
    result = run(curve, machine="systolic")
    assert result.outputs["result"] == multiple(curve, int(result.inputs["scalar"], 16))


@pytest.mark.parametrize("curve", LIBRARY)
@pytest.mark.parametrize("core", ["reduced", "lazy", "sums"])
def test_a_folding_core_agrees_with_the_library(curve, core):
    for scalar in 1, nist_curves()[curve].order // 3, nist_curves()[curve].order - 1:
        result = run(curve, {"scalar": scalar}, machine="systolic", **FOLDING_CORES[core])
        assert result.outputs["result"] == multiple(curve, scalar)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (sets(machine="fourq", curve="P-224"), "modulo 2^127 − 1"),
        (sets(curve="P-192"), "P-224 or P-256 or P-384 or P-521"),
        (["--input", "scalar=0"], "input scalar"),
        (["--input", f"scalar={nist_curves()['P-256'].order}"], "input scalar"),
        (["--input", "point=[1, 2]"], "not on P-256"),
        (["--input", "point=[-1, 2]"], "from 0 to p − 1"),
        (["--input", "point=5"], "expected [x, y]"),
    ],
)
def test_bad_input_is_refused(cli, words, message):
    done = cli("run", *sets(preset="massolino2020", workload="ecc"), *words)
    assert done.exit_code == 2
    assert message in " ".join(done.stderr.split())


def points_of(a, b):
    pairs = product(range(P), repeat=2)
    return [None, *((x, y) for x, y in pairs if (x**3 + a * x + b - y * y) % P == 0)]


def chord_and_tangent(first, second, a):
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and (y1 + y2) % P == 0:
        return None
    rise, span = (3 * x1 * x1 + a, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
    slope = rise * pow(span, -1, P)
    x = (slope * slope - x1 - x2) % P
    return x, (slope * (x1 - x) - y1) % P


def projective(point):
    coordinates = (0, 1, 0) if point is None else (*point, 1)
    return WeierstrassPoint(*(Number.of((5 * one, 0), P) for one in coordinates))


def affine(point):
    x, y, z = (as_pair(one)[0] for one in point)
    assert z or (y and not x)
    return (x * pow(z, -1, P) % P, y * pow(z, -1, P) % P) if z else None


@pytest.mark.parametrize("a", [-3, 2])
def test_the_formulas_are_complete_on_a_small_curve_of_odd_order(a):
    b = next(b for b in range(1, P) if len(points_of(a, b)) % 2 and (4 * a**3 + 27 * b * b) % P)
    for first, second in product(points_of(a, b), repeat=2):
        pair = projective(first), projective(second)
        sums = [weierstrass.add(*pair, a, b)]
        if a == -3:
            sums.append(weierstrass.add_minus3(*pair, b))
            sums += [weierstrass.double_minus3(pair[0], b)] * (first == second)
        assert set(map(affine, sums)) == {chord_and_tangent(first, second, a)}
