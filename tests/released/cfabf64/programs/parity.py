"""A workload with a branch on a test: it inverts an odd number, and halves an even one."""

import isosim

P = 2**61 - 1
X, ODD = isosim.Variable("x", degree=1), isosim.Variable("odd", degree=1)


@isosim.routine("test")
def find_parity(state):
    state[ODD] = state[X].is_odd()


@isosim.routine("invert")
def invert(state):
    state[X] = state[X].invert()


@isosim.routine("halve")
def halve(state):
    state[X] = state[X] * ((P + 1) // 2)


class Parity(isosim.Workload):
    counted_phases = ("parity",)
    branch = isosim.Branch(ODD, (isosim.Call(invert),), otherwise=(isosim.Call(halve),))
    task = isosim.Task("parity", (isosim.Call(find_parity), branch), inputs=(X,), outputs=(X,))
    program = isosim.Program(P, (task,))

    def inputs(self, given, random):
        isosim.refuse_unknown_inputs(given, ("x",))
        return {"x": isosim.parse_integer("x", given.get("x", random.randrange(P)))}

    def perform(self, processor, inputs):
        return processor.run("parity", "parity", {"x": (inputs["x"], 0)}, 0)


class ParityKeys(isosim.WorkloadKeys):
    @property
    def problem(self):
        return "A number's parity"

    def workload(self):
        return Parity()
