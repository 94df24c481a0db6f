"""Which operations an opcode's patterns cover."""

from random import Random

import pytest

from isosim.algorithms.program import Routine
from isosim.algorithms.state import Variable
from isosim.compiler.bounds import InstructionSet
from isosim.compiler.code import Cell, Constant
from isosim.compiler.lowering import Lowering, LoweringOptions
from isosim.models.opcodes import A, B, C, D, Kind, Opcode

P = 1019
VARIABLES = X, Y, Z, W = tuple(Variable(name, 1) for name in "xyzw")

SQUARE = Opcode("square", (A * A,))
MULTIPLY_ADD = Opcode("multiply_add", (A * B + C,))
BUTTERFLY = Opcode("butterfly", (A + B, A - B))
COMPLEX = Opcode("complex", (A * C - B * D, A * D + B * C))
EVERY = SQUARE, MULTIPLY_ADD, BUTTERFLY, COMPLEX


def lowered(formula, *opcodes, leaves_choices=False):
    def body(state):
        results = formula(*state.load(VARIABLES))
        state.store(VARIABLES[: len(results)], tuple(results))

    instructions = InstructionSet(opcodes)
    options = LoweringOptions(P, instructions=instructions, leaves_choices=leaves_choices)
    return Lowering(options).lower(Routine("formula", body).graph)


def names(*arguments, **options):
    return sorted(operation.opcode.name for operation in lowered(*arguments, **options).operations)


@pytest.mark.parametrize(
    ("formula", "opcode", "expected"),
    [
        (lambda x, y, z, w: [x * x], SQUARE, ["square"]),
        (lambda x, y, z, w: [x * y], SQUARE, ["multiply"]),
        (lambda x, y, z, w: [z + y * x], MULTIPLY_ADD, ["multiply_add"]),
        (lambda x, y, z, w: [z - y * x], MULTIPLY_ADD, ["multiply", "subtract"]),
        (lambda x, y, z, w: [y + x, x - y], BUTTERFLY, ["butterfly"]),
        (lambda x, y, z, w: [z + w, z - x * x], BUTTERFLY, ["add", "add", "multiply", "subtract"]),
        (lambda x, y, z, w: [x * z - w * y, z * y + x * w], COMPLEX, ["complex"]),
    ],
)
def test_a_pattern_matches_in_any_order_that_commutes(formula, opcode, expected):
    assert set(names(formula, opcode)) == set(expected)


def test_a_product_that_is_needed_twice_is_not_folded_into_a_sum():
    def formula(x, y, z, w):
        product = z * w
        return [product + z, product]

    assert names(formula, MULTIPLY_ADD) == ["add", "multiply"]


def test_a_search_is_left_both_forms():
    (operation,) = lowered(lambda x, *_: [x * x], SQUARE, leaves_choices=True).operations
    assert (operation.opcode.name, operation.alternative.opcode) == ("multiply", SQUARE)


def test_an_opcode_whose_result_ignores_an_operand_is_refused():
    with pytest.raises(ValueError, match="each result must use all operands"):
        Opcode("two_sums", (A + B, C + D))


def interpreted(code, inputs):
    """Each operation in turn, in place, on the largest integers that its bounds allow."""
    held = {Cell(variable, 0): value + P for variable, value in zip(VARIABLES, inputs, strict=True)}
    functions = {Kind.ADD: int.__add__, Kind.SUBTRACT: int.__sub__, Kind.MULTIPLY: int.__mul__}
    for opcode, operands, results, *_ in code.operations:
        values = [o.value if isinstance(o, Constant) else held[code.home(o)] for o in operands]
        assert max(values) < opcode.accepts * P
        for kind, left, right, *_ in opcode.steps:
            values.append(functions[kind](values[left], values[right]) % P)
        for value, result in zip(results, opcode.results, strict=True):
            held[code.home(value)] = values[opcode.places[result]] + P
    assert all(held[Cell(variable, 0)] < 2 * P for variable in VARIABLES)
    return [held[Cell(variable, 0)] % P for variable in VARIABLES]


@pytest.mark.parametrize("seed", range(200))
def test_random_formulas_keep_their_values_and_their_bounds(seed):
    def formula(*values):
        random, values = Random(seed), list(values)
        for _ in range(random.randint(2, 12)):
            a, b, c, d = (random.choice(values[-6:]) for _ in range(4))
            forms = [a + b], [a * b + c], [a * a], [a - b, b + a], [a * c - b * d, a * d + b * c]
            values += random.choice(forms)
        return random.sample(values[-6:], 4)

    random = Random(-seed)
    inputs = [random.randrange(P) for _ in VARIABLES]
    code = lowered(formula, *random.sample(EVERY, random.randint(1, len(EVERY))))
    assert interpreted(code, inputs) == [value % P for value in formula(*inputs)]
