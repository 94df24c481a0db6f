# power.py
import isosim

LOW, HIGH = isosim.Variable("low"), isosim.Variable("high")
SQUARED, MULTIPLIED = isosim.choose((LOW, HIGH), "key"), isosim.choose((HIGH, LOW), "key")


@isosim.routine("step")
def step(state):
    state[MULTIPLIED] = state[MULTIPLIED] * state[SQUARED]
    state[SQUARED] = state[SQUARED].square()


class Power(isosim.Workload):
    counted_phases = ("power",)
    ladder = isosim.Call(step, repeat=64, index=63, key_step=-1)
    task = isosim.Task("power", (ladder,), inputs=(LOW, HIGH), outputs=(LOW,), key_bits=64)
    program = isosim.Program(2**127 - 1, (task,))

    def inputs(self, given, random):
        isosim.refuse_unknown_inputs(given, ("key",))
        return {"key": isosim.parse_integer("key", given.get("key", random.getrandbits(64)))}

    def perform(self, processor, inputs):
        values = {"low": (1, 0), "high": (3, 1)}
        return {"power": processor.run("power", "power", values, inputs["key"])["low"]}


class PowerKeys(isosim.WorkloadKeys):
    @property
    def problem(self):
        return "A 64-bit power"

    def workload(self):
        return Power()
