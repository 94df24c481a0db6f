"""A workload with a key, two tasks and some hashes, which is short enough for any simulator."""

import isosim

P, KEY_BITS, FACTOR = 2**61 - 1, 34, 0x123456789ABCDEF
LOW, HIGH = isosim.Variable("low", 1), isosim.Variable("high", 1)
SQUARED, MULTIPLIED = isosim.choose((LOW, HIGH), "key"), isosim.choose((HIGH, LOW), "key")
HASH_LENGTHS = (0, 3), (135, 136), (136, 137), (300, 16)
"""Those of a message and of its digest, on both sides of the end of a block."""


@isosim.routine("step")
def step(state):
    state[MULTIPLIED] = state[MULTIPLIED] * state[SQUARED]
    state[SQUARED] = state[SQUARED] * state[SQUARED]


@isosim.routine("scale")
def scale(state):
    state[HIGH] = state[LOW] * state.constant(FACTOR) + state[LOW]


class Small(isosim.Workload):
    counted_phases = ("all",)
    hashes = True
    ladder = isosim.Call(step, repeat=KEY_BITS, index=KEY_BITS - 1, key_step=-1)
    program = isosim.Program(
        P,
        (
            isosim.Task("power", (ladder,), (LOW, HIGH), (LOW,), KEY_BITS),
            isosim.Task("scale it", (isosim.Call(scale),), (LOW,), (LOW, HIGH)),
        ),
    )

    def inputs(self, given, random):
        return {"key": random.getrandbits(KEY_BITS), "message": random.randbytes(300)}

    def perform(self, runner, inputs):
        power = runner.run("all", "power", {"low": (1, 0), "high": (3, 0)}, inputs["key"])
        digests = (runner.shake256("all", inputs["message"][:n], out) for n, out in HASH_LENGTHS)
        return {**runner.run("all", "scale it", power, 0), "digests": b"".join(digests)}


class SmallKeys(isosim.WorkloadKeys):
    @property
    def problem(self):
        return "A small power"

    def workload(self):
        return Small()


DESIGN = {"workload": SmallKeys, "registers": 16}
LOADABLE = {"workload": SmallKeys, "machine": "carmela", "mac_bits": 64, "loadable": True}
LOADABLE |= {"max_prime_bits": 150, "max_key_bits": 64, "max_program_words": 256, "max_steps": 32}
