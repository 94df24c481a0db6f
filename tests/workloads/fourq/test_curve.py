import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from isosim.algorithms.graph import Op, trace
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.state import Variable
from isosim.workloads.fourq import edwards, endomorphisms
from isosim.workloads.fourq.edwards import Addend, Augend, Projective
from isosim.workloads.fourq.parameters import GENERATOR
from isosim.workloads.fourq.scalars import decompose, digit_columns
from tests.machines.fourq.support import CASES, ORDER, P, numbers

scalars = st.integers(0, 2**256 - 1)


def lifted(x, y):
    return edwards.lift(Number.of(x, P), Number.of(y, P))


def affine(point):
    return tuple(map(as_pair, edwards.affine(point.projective)))


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_group_law_and_the_decomposition_give_the_vectors(case):
    scalar, point = int(case["scalar"], 16), lifted(numbers(case["x"]), numbers(case["y"]))
    result = numbers(case["result_x"]), numbers(case["result_y"])
    assert affine(edwards.multiply(point, scalar)) == result
    assert decompose(scalar) == numbers(case["sub_scalars"])


def test_the_generator_has_the_stated_order():
    assert affine(edwards.multiply(lifted(*GENERATOR), ORDER)) == ((0, 0), (1, 0))


def test_the_images_weighted_by_the_sub_scalars_sum_to_the_multiple():
    case = CASES[0]
    point = lifted(numbers(case["x"]), numbers(case["y"]))
    points = point, *endomorphisms.images(point.projective)
    total, *others = map(edwards.multiply, points, numbers(case["sub_scalars"]))
    for other in others:
        total = edwards.add(edwards.augend(total), edwards.addend(other))
    assert affine(total) == (numbers(case["result_x"]), numbers(case["result_y"]))


@given(scalars)
@example(0)
@example(2**256 - 1)
def test_the_digit_columns_spell_four_64_bit_sub_scalars(scalar):
    parts, columns = decompose(scalar), digit_columns(scalar)
    assert all(0 <= part < 2**64 for part in parts)
    spelled = [0] * 4
    for position in range(65):
        column = columns >> (4 * position) & 15
        for at, bit in enumerate((1, column & 1, column >> 1 & 1, column >> 2 & 1)):
            spelled[at] += (bit if column & 8 else -bit) << position
    assert tuple(spelled) == parts


@pytest.mark.parametrize(
    ("formula", "products", "squares"),
    [
        (lambda *v: edwards.double(Projective(*v[:3])), 3, 4),
        (lambda *v: edwards.add(Augend(*v[:4]), Addend(*v[4:])), 7, 0),
        (lambda *v: edwards.addend(edwards.Extended(*v[:5])), 2, 0),
        (lambda *v: edwards.residual(*v[:2]), 2, 2),
        (lambda *v: endomorphisms.tau(Projective(*v[:3])), 5, 3),
        (lambda *v: endomorphisms.tau_dual(Projective(*v[:3])), 5, 3),
        (lambda *v: endomorphisms.upsilon(Projective(*v[:3])), 20, 5),
        (lambda *v: endomorphisms.chi(Projective(*v[:3])), 9, 2),
    ],
)
def test_each_formula_costs_what_it_says(formula, products, squares):
    graph = trace(lambda state: formula(*(state[Variable(f"v{at}")] for at in range(8))))
    assert (graph.count(Op.MULTIPLY), graph.count(Op.SQUARE)) == (products, squares)
