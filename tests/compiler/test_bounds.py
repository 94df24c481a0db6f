"""Lazy reduction: the compiler reduces only where it must, and no value outgrows its place."""

from random import Random

import pytest

from isosim.algorithms.number import Number
from isosim.algorithms.program import Routine
from isosim.algorithms.state import Variable
from isosim.compiler.bounds import InstructionSet
from isosim.compiler.code import Cell, Constant
from isosim.compiler.control import FLAG
from isosim.compiler.lazy_lowering import LazyLowering
from isosim.compiler.lowering import LoweringOptions
from isosim.compiler.word_lowering import WordLowering
from isosim.errors import CheckError
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import Exact, Kind

P = 1019
VARIABLES = X, Y, Z, W = tuple(map(Variable, "xyzw", (2, 2, 1, 1)))


def lowered(formula, arithmetic, targets=VARIABLES):
    def body(state):
        results = tuple(formula(*state.load(VARIABLES)))
        state.store(targets[: len(results)], results)

    opcodes = arithmetic.adder_opcodes() + arithmetic.test_opcodes()
    instructions = InstructionSet(opcodes + arithmetic.multiplier_opcodes(), arithmetic)
    lowering = WordLowering if arithmetic.parts == 2 else LazyLowering
    options = LoweringOptions(P, instructions=instructions)
    return lowering(options).lower(Routine("formula", body).graph)


def names(*arguments):
    return sorted(operation.opcode.name for operation in lowered(*arguments).operations)


def test_a_product_and_a_square_in_a_word_are_one_instruction_each():
    words = Arithmetic(guard_bits=6, parts=2)
    assert names(lambda x, y, z, w: [x * y, y.square()], words) == ["multiply", "square"]
    assert names(lambda x, y, z, w: [x * z], words) == ["scale"]


def test_a_product_of_two_sums_of_products_needs_no_addition():
    found = names(lambda x, y, z, w: [y * y.conjugate()], Arithmetic(4, sums_products=True))
    assert found == ["difference_of_products", "subtract_8p", "sum_of_products"]


def test_a_difference_adds_the_least_multiple_of_p_that_will_do():
    def formula(x, y, z, w):
        return [(z - w) * (z - (w + w + w))]

    assert {"subtract_2p", "subtract_8p"} <= set(names(formula, Arithmetic(4)))


@pytest.mark.parametrize(("guard_bits", "reductions"), [(1, 2), (2, 1), (3, 0)])
def test_a_sum_is_reduced_only_once_it_fills_its_register(guard_bits, reductions):
    def formula(x, y, z, w):
        return [z.twice().twice().twice() * w]

    assert names(formula, Arithmetic(guard_bits)).count("multiply") == 1 + reductions


def test_a_lowering_that_forgets_to_reduce_is_caught(monkeypatch):
    monkeypatch.setattr(LazyLowering, "bound", lambda *_: 1)
    with pytest.raises(CheckError, match="add cannot take operands that may reach 4p and 4p"):
        lowered(lambda x, y, z, w: [z.twice().twice() * w], Arithmetic(1))
    with pytest.raises(CheckError, match="a result of add may be too large for its variable"):
        lowered(lambda x, y, z, w: [z + w], Arithmetic(1))


def step_result(step, a, b, random):
    """A product is either of its two forms below 2p. The assertions are the hardware's limits."""
    kind, _, _, offset, limit = step
    if kind in (Exact.SUM, Exact.DIFFERENCE):
        value = a + b if kind is Exact.SUM else a - b + offset * P
        assert 0 <= value < limit * P
        return value
    if kind in (Kind.IF_ZERO, Kind.IF_ODD):
        assert a < 2 * P
        return b * (a % P == 0 if kind is Kind.IF_ZERO else a % P % 2)
    if kind in (Kind.MULTIPLY, Exact.REDUCE):
        return (a * b if kind is Kind.MULTIPLY else a + b) % P + P * random.randrange(2)
    return {Exact.WIDE_PRODUCT: a * b, Exact.CLEAR: 0}[kind]


def interpreted(code, arithmetic, inputs, random):
    """The words of all cells afterwards. Each variable starts at one end of its bound."""
    parts, held = arithmetic.parts, {}
    for variable, pair in zip(VARIABLES, inputs, strict=True):
        most = arithmetic.variable_bound(variable.degree) - 1
        registers = [part + P * random.choice((0, most)) for part in pair]
        held |= {Cell(variable, at): registers[at : at + parts] for at in range(2 // parts)}
    for opcode, operands, results, *_ in code.operations:
        values = []
        for each in operands:
            is_constant = isinstance(each, Constant)
            values += [each.value, each.imaginary][:parts] if is_constant else held[code.home(each)]
        for step in opcode.steps:
            values.append(step_result(step, values[step.left], values[step.right], random))
        word = [values[opcode.places[result]] for result in opcode.results]
        assert max(word) < arithmetic.register_bound * P
        held[code.home(results[0])] = word
    return held


FORMS = (
    *(lambda a, b, c: a + b, lambda a, b, c: a - b, lambda a, b, c: -a) * 3,
    lambda a, b, c: a * b,
    lambda a, b, c: a.square(),
    lambda a, b, c: a * b - b * c,
    lambda a, b, c: a * a.constant(3, 5) + 7,
    lambda a, b, c: a.conjugate(),
    lambda a, b, c: a.imaginary.plus_i_times(b.real),
    lambda a, b, c: a.invert(),
    lambda a, b, c: a**5,
    lambda a, b, c: (a - a).if_zero(b, c),
    lambda a, b, c: a.select(b, c),
    lambda a, b, c: a.real.less_than(b.imaginary),
)


@pytest.mark.parametrize("seed", range(300))
def test_random_formulas_keep_their_values_and_their_bounds(seed):
    def formula(*values):
        random, values = Random(seed), list(values)
        for _ in range(random.randint(2, 16)):
            values.append(random.choice(FORMS)(*random.choices(values[-4:], k=3)))
        x, y, z, w = random.choices(values[-6:], k=4)
        return x, y, z.real, w.imaginary

    random = Random(-seed)
    parts = random.randint(1, 2)
    arithmetic = Arithmetic(random.randint(parts, 6), parts, random.random() < 0.5)
    coefficients = (random.choice((0, P - 1, random.randrange(P))) for _ in range(8))
    inputs = [(next(coefficients), next(coefficients) * (v.degree - 1)) for v in VARIABLES]
    held = interpreted(lowered(formula, arithmetic), arithmetic, inputs, random)
    expected = formula(*(Number.of(pair, P) for pair in inputs))
    for variable, value in zip(VARIABLES, expected, strict=True):
        cells = range(variable.degree if parts == 1 else 1)
        registers = [register for part in cells for register in held[Cell(variable, part)]]
        assert max(registers) < arithmetic.variable_bound(variable.degree) * P
        assert tuple(each % P for each in [*registers, 0][:2]) == (value.re % P, value.im % P)


@pytest.mark.parametrize("value", [0, 1])
def test_the_controller_gets_a_flag_of_exactly_0_or_1(value):
    arithmetic = Arithmetic(4)
    code = lowered(lambda x, y, z, w: [1 - z], arithmetic, targets=(FLAG,))
    for seed in range(8):
        held = interpreted(code, arithmetic, [(value, 0)] * 4, Random(seed))
        assert held[Cell(FLAG, 0)] == [1 - value]
