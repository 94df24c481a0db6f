"""The Montgomery ladder (Järvinen et al. 2016, section 5.3), on u = (1 + y) / (1 − y)."""

from isosim.algorithms.curves.ladders import montgomery_ladder
from isosim.algorithms.element import Pair
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.program import Call, Routine, Task, routine
from isosim.algorithms.state import State, Variable
from isosim.workloads.fourq.parameters import COFACTOR, MODULUS, D

U, QUOTIENT = Variable("u"), Variable("quotient")

# The Montgomery form has A = 2(d − 1) / (−1 − d).
_A24 = as_pair((Number.of(D, MODULUS) + 1).invert())
_START, _STEP, _MULTIPLE = montgomery_ladder(U, _A24)


def montgomery_u(y: Pair) -> Pair:
    """The abscissa on the Montgomery form of the point with this Edwards y."""
    value = Number.of(y, MODULUS)
    return as_pair((1 + value) * (1 - value).invert())


@routine("to_edwards")
def _to_edwards(state: State) -> None:
    """y = (u − 1) / (u + 1), which unlike u is also defined at the neutral point."""
    x, z = state.point(_MULTIPLE)
    state.store(_MULTIPLE, (x - z, x + z))


@routine("divide")
def _divide(state: State) -> None:
    x, z = state.point(_MULTIPLE)
    state[QUOTIENT] = x * z.invert()


def _task(name: str, bits: int, *ending: Routine) -> Task:
    steps = Call(_START), Call(_STEP, bits, bits - 1, -1), *map(Call, ending)
    return Task(name, steps, (U,), (QUOTIENT,), bits)


CLEAR = _task("clear_cofactor", COFACTOR.bit_length(), _divide)
"""With the cofactor as its key, it gives the u of the cleared point."""


def multiply_task(bits: int) -> Task:
    """It gives the y of the multiple."""
    return _task("multiply", bits, _to_edwards, _divide)
