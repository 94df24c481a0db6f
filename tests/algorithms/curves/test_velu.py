import pytest

from isosim.algorithms.curves.velu import AffineCurve
from isosim.algorithms.number import Number
from isosim.algorithms.primes import Prime
from isosim.workloads.sidh.torsion import generator
from tests.support import sidh_cases
from tests.velu_walk import velu_walk


@pytest.mark.parametrize(("form", "inputs", "outputs"), [*sidh_cases("toy21")][:3])
@pytest.mark.parametrize(("party", "ell", "exponent"), [("alice", 2, "e2"), ("bob", 3, "e3")])
def test_walks_give_the_public_curves_of_the_vectors(form, inputs, outputs, party, ell, exponent):
    p = Prime(**form).value
    x, y = generator(p, ell, form[exponent]).point
    first = Number.of((x, 0), p), Number.of((y, 0), p)
    second = Number.of((-x, 0), p), Number.of((0, y), p)
    curve = AffineCurve.montgomery((0, 0), p)
    kernel = curve.add(first, curve.multiply(int(inputs[f"{party}_key"], 16), second))
    j = velu_walk(curve, kernel, ell, form[exponent]).j_invariant
    assert j == tuple(int(part, 16) for part in outputs[f"{party}_public_j"])
