import pytest
from hypothesis import given
from hypothesis import strategies as st

import isosim
from isosim.algorithms.curves.velu import AffineCurve
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.primes import NAMED_PRIMES, Prime
from tests.support import slow
from tests.velu_walk import velu_walk

SMALL = {"e2": 13}
MODULUS = 2**13 - 1


def run(prime=SMALL, inputs=None, **keys):
    return isosim.run(workload="chain", prime=prime, inputs=inputs, **{"radix_bits": 4, **keys})


def pair(text):
    return tuple(int(part, 16) for part in text)


def basis(inputs, p):
    curve = AffineCurve.montgomery(pair(inputs["a"]), p)
    first, second = (curve.lift(Number.of(pair(inputs[name]), p)) for name in ("xp", "xq"))
    if as_pair(curve.subtract(first, second)[0]) != pair(inputs["xr"]):
        second = curve.subtract(None, second)
    return curve, first, second


def velu_j(result, p, length):
    curve, first, second = basis(result.inputs, p)
    kernel = curve.add(first, curve.multiply(int(result.inputs["key"], 16), second))
    return velu_walk(curve, kernel, 2, length).j_invariant


@pytest.mark.parametrize("formulas", ["sike", "cln16", "shallower"])
@given(length=st.integers(2, 13), key=st.integers(0, MODULUS))
def test_odd_and_even_chains_match_velu(formulas, length, key):
    result = run(inputs={"key": key % 2**length}, chain_length=length, formulas=formulas)
    assert result.verified
    assert pair(result.outputs["j"]) == velu_j(result, MODULUS, length)


@pytest.mark.parametrize("form", [(5, 0, 1), (4, 0, 5), (8, 6, 7), (11, 0, 3), (10, 0, 8)])
def test_any_prime_of_the_form_serves(form):
    result = run(dict(zip(("e2", "e3", "f"), form, strict=True)))
    assert pair(result.outputs["j"]) == velu_j(result, Prime(*form).value, form[0])


@pytest.mark.parametrize(
    ("name", "p"),
    [
        ("sqisign248", 5 * 2**248 - 1),
        *(
            slow(f"sqisign{e2}", f * 2**e2 - 1)
            for f, e2 in ((3, 324), (65, 376), (27, 500), (17, 664))
        ),
    ],
)
def test_sqisign_primes_match_velu(name, p):
    result = run(name.upper(), radix_bits=16)
    assert Prime(*NAMED_PRIMES[name]).value == p
    assert pair(result.outputs["j"]) == velu_j(result, p, int(name[-3:]))


def test_the_engines_agree_and_the_key_does_not_change_the_time():
    native, simpy, other = (
        run(inputs={"key": key}, engine=engine)
        for key, engine in ((5, "native"), (5, "simpy"), (4090, "native"))
    )
    assert native.outputs == simpy.outputs != other.outputs
    assert native.cycles == simpy.cycles == other.cycles


def test_a_users_own_basis_is_taken():
    default = run(inputs={"key": 77})
    curve, first, second = basis(default.inputs, MODULUS)
    first = curve.multiply(3, first)
    own = {"xp": as_pair(first[0]), "xr": as_pair(curve.add(first, second)[0])}
    result = run(inputs=default.inputs | own)
    assert pair(result.outputs["j"]) == velu_j(result, MODULUS, 13) != pair(default.outputs["j"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda given: {"key": 2**13}, "key: must be from 0"),
        (lambda given: {"a": given["a"]}, "together"),
        (lambda given: given | {"a": [2, 0]}, "singular"),
        (lambda given: given | {"a": [7, 1]}, "not a point"),
        (lambda given: given | {"xq": given["xp"]}, "not a basis"),
        (lambda given: given | {"xr": given["xp"]}, r"must be x\(P − Q\)"),
        (lambda given: given | {"xp": given["xq"], "xq": given["xp"]}, r"above \(0, 0\)"),
    ],
)
def test_inputs_that_would_give_a_wrong_answer_are_refused(change, message):
    with pytest.raises(isosim.InputError, match=message):
        run(inputs=change(run(inputs={"key": 2}).inputs))


def test_a_chain_longer_than_e2_is_infeasible():
    with pytest.raises(isosim.InfeasibleError, match="chain_length: must be from 2 to e2"):
        run(chain_length=14)
