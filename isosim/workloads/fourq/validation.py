"""Point validation: the machine evaluates the curve's equation, and the host looks for zero."""

from isosim.algorithms.program import Call, Task, routine
from isosim.algorithms.state import State, Variable
from isosim.workloads.fourq.edwards import residual

AFFINE = Variable("x"), Variable("y")
RESIDUAL = Variable("residual")


@routine("validate")
def _validate(state: State) -> None:
    state[RESIDUAL] = residual(*state.load(AFFINE))


VALIDATE = Task("validate", (Call(_validate),), AFFINE, (RESIDUAL,), key_bits=0)
