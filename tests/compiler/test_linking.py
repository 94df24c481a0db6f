"""What the linker makes of a task that has no calls."""

import pytest

import isosim

X = isosim.Variable("x")


@isosim.routine("square")
def square(state):
    state[X] = state[X].square()


SQUARE = isosim.Task("square", (isosim.Call(square),), (X,), (X,), key_bits=1)
EMPTY = isosim.Task("empty", (), (), (), key_bits=1)


def workload_that_starts(name):
    class Mine(isosim.Workload):
        counted_phases = ("work",)
        program = isosim.Program(2**61 - 1, (SQUARE, EMPTY))

        def inputs(self, given, random):
            return {}

        def perform(self, runner, inputs):
            return runner.run("work", name, {"x": (3, 0)}, 0)

    class Keys(isosim.WorkloadKeys):
        problem = property(lambda self: "Mine")

        def workload(self):
            return Mine()

    return Keys


@pytest.mark.parametrize("machine", ["systolic", "carmela", "word-serial"])
def test_an_empty_task_does_no_harm_until_it_is_started(machine):
    workload = workload_that_starts("square")
    result = isosim.explain(workload=workload, machine=machine, changes=False).result
    assert (result.verified, result.outputs) == (True, {"x": ["0x9", "0x0"]})


# Carmela ends every task with a reduction of its outputs, so none is empty there.
@pytest.mark.parametrize("machine", ["systolic", "word-serial"])
def test_starting_an_empty_task_is_refused(machine):
    with pytest.raises(isosim.InputError, match="task empty has no steps"):
        isosim.run(workload=workload_that_starts("empty"), machine=machine)
