"""Times single field operations on the FourQ core, by compiling and running them."""

import operator
from collections.abc import Callable
from random import Random

from isosim.algorithms.element import Element
from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.program import Call, Program, Routine, Task
from isosim.algorithms.state import State, Variable
from isosim.compiler.scheduling.schedule import SCHEDULERS
from isosim.errors import CheckError
from isosim.experiments.evaluation.host import Host
from isosim.machines.fourq.compiler.compiler import compile_program
from isosim.machines.fourq.keys import FourQBuild
from isosim.machines.fourq.model.machine import MODULUS, FourQMachine

OPERATIONS: dict[str, Callable[[Element, Element], Element]] = {
    "Addition": operator.add,
    "Subtraction": operator.sub,
    "Multiplication": operator.mul,
    "Squaring": lambda a, _: a.square(),
    "Inversion": lambda a, _: a.invert(),
}
_BATCH = 8


def latency(operation: str, degree: int, seed: int) -> int:
    """The cycles of one operation alone, in GF(p) if `degree` is 1 and in GF(p²) if it is 2."""
    return _cycles(operation, degree, 1, seed)


def interval(operation: str, degree: int, seed: int) -> float:
    """What each further independent operation adds to a batch."""
    single, double = (_cycles(operation, degree, n * _BATCH, seed) for n in (1, 2))
    return (double - single) / _BATCH


def _cycles(operation: str, degree: int, count: int, seed: int) -> int:
    a, b, c = (tuple(Variable(f"{name}{at}", degree) for at in range(count)) for name in "abc")

    def body(state: State) -> None:
        state.store(c, tuple(map(OPERATIONS[operation], state.load(a), state.load(b))))

    task = Task("batch", (Call(Routine("batch", body)),), a + b, c, key_bits=0)
    program, machine, random = Program(MODULUS, (task,)), FourQMachine(), Random(seed)
    image = compile_program(program, machine, SCHEDULERS["list"], "chain")
    host = Host(FourQBuild(machine, image), MODULUS, "native")
    values = {
        variable.name: (random.randrange(MODULUS), random.randrange(MODULUS) * (degree - 1))
        for variable in task.inputs
    }
    simulated, plain = (
        processor.run(task.name, task.name, values, 0) for processor in (host, PlainRunner(program))
    )
    if simulated != plain:
        raise CheckError(f"{operation} on the FourQ core differs from the plain evaluation")
    return host.cycles[task.name]
