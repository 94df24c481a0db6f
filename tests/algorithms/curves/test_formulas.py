from random import Random

import pytest

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.algorithms.curves.isogeny_steps import isogeny
from isosim.algorithms.curves.ladders import base_field_ladder
from isosim.algorithms.curves.variables import KERNEL
from isosim.algorithms.curves.velu import AffineCurve, divide
from isosim.algorithms.element import Point
from isosim.algorithms.graph import Op, trace
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.primes import Prime
from isosim.algorithms.state import Variable
from tests.support import TOY128

P = Prime(**TOY128).value
X, Y = Variable("x"), Variable("y")


def cost(graph):
    return graph.count(Op.MULTIPLY), graph.count(Op.SQUARE)


def rounds(graph):
    depths = []
    for node in graph.nodes:
        before = max((depths[at] for at in node.arguments), default=0)
        depths.append(before + (node.op in (Op.MULTIPLY, Op.SQUARE)))
    return max(depths)


@pytest.mark.parametrize(
    ("name", "side", "multiply", "derive", "image"),
    [
        ("cln16", "four", (8, 4), (0, 5), (9, 1)),
        ("cln16", "three", (8, 5), (3, 3), (6, 2)),
        ("sike", "four", (8, 4), (0, 4), (6, 2)),
        ("sike", "three", (7, 5), (2, 3), (4, 2)),
        ("shallow", "four", (8, 4), (0, 4), (6, 2)),
        ("shallow", "three", (6, 6), (2, 3), (4, 2)),
    ],
)
def test_formulas_cost_the_products_and_squares_that_they_state(
    name, side, multiply, derive, image
):
    steps = isogeny(getattr(FORMULAS[name], side))
    evaluate = trace(lambda state: state.store(KERNEL, steps.image(state, state.point(KERNEL))))
    graphs = steps.run.multiply.graph, steps.derive.graph, evaluate
    assert tuple(map(cost, graphs)) == (multiply, derive, image)


@pytest.mark.parametrize(
    ("name", "step", "depth"),
    [("cln16", (9, 6), 3), ("sike", (7, 4), 3), ("shallower", (14, 4), 2)],
)
def test_a_three_point_step_costs_what_it_states(name, step, depth):
    graph = FORMULAS[name].three_point_ladder(8, False)[1].routine.graph
    assert (cost(graph), rounds(graph)) == (step, depth)


def test_a_step_in_the_base_field_costs_what_it_states():
    assert cost(base_field_ladder((2, 3), 8, False)[1].routine.graph) == (5, 4)


@pytest.mark.parametrize(("side", "before"), [("four", 6), ("three", 5)])
def test_shallow_multiplies_in_four_rounds(side, before):
    steps = isogeny(getattr(FORMULAS["shallow"], side))
    assert (rounds(steps.multiply.graph), rounds(steps.run.multiply.graph)) == (before, 4)
    assert cost(steps.run.start.graph) == (3, 0)


@pytest.mark.parametrize("side", ["four", "three"])
@pytest.mark.parametrize("seed", range(3))
def test_a_shallow_run_agrees_with_affine_arithmetic(side, seed):
    random, formulas = Random(seed), getattr(FORMULAS["shallow"], side)
    a, c, z = (Number.of((random.randrange(P), random.randrange(P)), P) for _ in range(3))
    curve = AffineCurve.montgomery(as_pair(a), P)
    expected = curve.random_point(random)
    state = formulas.run.start(Point(expected[0] * z, z), formulas.from_coefficients(a * c, c))
    for _ in range(4):
        assert as_pair(divide(*state[0])) == as_pair(expected[0])
        state, expected = formulas.run.multiply(*state), curve.multiply(formulas.degree, expected)


@pytest.mark.parametrize(
    "use", [bool, lambda x: x == 0, lambda x: x != x, lambda x: x if x else -x, lambda x: x < 1]
)
def test_a_formula_cannot_branch_on_a_value(use):
    with pytest.raises(TypeError):
        trace(lambda state: use(state[X]))
    with pytest.raises(TypeError):
        use(Number.of((1, 2), P))


def test_a_value_cannot_leave_its_routine():
    kept = []
    trace(lambda state: kept.append(state[X]))
    with pytest.raises(TypeError, match="outside its own state"):
        trace(lambda state: state[Y] + kept[0])


def test_a_variable_of_the_base_field_refuses_a_wider_value():
    with pytest.raises(TypeError, match="holds an element of GF"):
        trace(lambda state: state.store((Variable("small", 1),), (state[X],)))
