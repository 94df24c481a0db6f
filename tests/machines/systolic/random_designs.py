"""Seeded designs over every key of the systolic core, on primes small enough for SimPy."""

from dataclasses import dataclass
from functools import cache
from random import Random

import gmpy2

import isosim
from tests.support import TOY21

FRIENDLY = {"e2": 36, "e3": 1, "f": 15}


@cache
def formula_program(modulus, seed):
    """A short ladder over random formulas in GF(p), with a key, a constant and an inversion."""
    x, y, z = (isosim.Variable(name, 1) for name in "xyz")
    first, second = isosim.choose((x, y), "key"), isosim.choose((y, x), "key")

    @isosim.routine("step")
    def step(state):
        random, values = Random(seed), [state[first], state[second], state[z], state.constant(3)]
        for _ in range(random.randint(10, 40)):
            left, right = random.choice(values), random.choice(values[-6:])
            values.append(random.choice([left + right, left - right, left * right]))
        state.store(
            (first, second, z), (values[-1] * values[4], values[-2] + values[5], values[-3])
        )

    @isosim.routine("end")
    def end(state):
        state[z] = (state[x] + state[y]).invert() * state[z]

    calls = isosim.Call(step, 5, 4, -1), isosim.Call(end)
    return isosim.Program(modulus, (isosim.Task("task", calls, (x, y, z), (x, y, z), 5),))


@dataclass(frozen=True)
class Formulas(isosim.Workload):
    modulus: int
    seed: int
    counted_phases = ("task",)

    @property
    def program(self):
        return formula_program(self.modulus, self.seed)

    def inputs(self, given, random):
        drawn = {name: random.randrange(self.modulus) for name in "xyz"} | {"key": 0b01101}
        return drawn | {name: isosim.parse_integer(name, value) for name, value in given.items()}

    def perform(self, runner, inputs):
        values = {name: (inputs[name], 0) for name in "xyz"}
        done = runner.run("task", "task", values, inputs["key"])
        return {name: value for name, (value, _) in done.items()}


class FormulaKeys(isosim.WorkloadKeys):
    """Any odd prime: the next one after a random number of so many bits."""

    prime_bits: int = isosim.integer_key(20, "The prime's size", 3, 2000)
    formula_seed: int = isosim.integer_key(0, "Draws the prime and the formulas", 0, 10**6)

    @property
    def problem(self):
        return "Formulas"

    def workload(self):
        start = Random(self.formula_seed).getrandbits(self.prime_bits) | 1 << self.prime_bits - 1
        return Formulas(int(gmpy2.next_prime(start)), self.formula_seed)


def random_design(seed):
    random = Random(seed)
    pick = random.choice
    if seed % 5:
        workload = f"{__name__}:FormulaKeys"
        keys = {"workload": workload, "prime_bits": pick([5, 12, 23, 40, 67]), "formula_seed": seed}
    elif seed % 10:
        keys = {"prime": TOY21, "overlap": pick([False, True]), "queue_depth": pick([2, 4])}
    else:
        keys = {
            "workload": "chain",
            "prime": FRIENDLY,
            "chain_length": 4,
            "overlap": pick([False, True]),
        }
    if pick([False, True]):
        keys |= {"multipliers": pick([2, 4]), "radix_bits": pick([4, 7, 8, 19])}
        keys |= {"multiplier_depth": pick([1, 2]), "zero_words": pick(["keep", "drop"])}
    else:
        keys |= {"multiplier": "pipelined", "multiplier_interval": pick([1, 1, 2, 3, 7])}
        keys |= {"multiplier_depth": pick([1, 2, 3, 4]), "karatsuba_levels": pick([0, 0, 1, 2])}
    memory = pick(["block", "block", "lut", "flip-flops"])
    keys |= {
        "adders": pick([1, 1, 2, 3, 4]),
        "adder_bits": pick([8, 16, 256]),
        "read_ports": pick([None, None, 1, 2, 3, 4, 5, 6]),
        "write_ports": pick([None, None, 1, 2, 3]),
        "read_latency": pick([1, 2, 2, 3, 4]),
        "forwarding": pick([False, True]),
        "register_memory": memory,
        "register_banks": 1 if memory == "flip-flops" else pick([1, 1, 2, 4]),
        "registers": "auto" if memory == "flip-flops" else pick(["auto", 256, 300]),
        "inversion_unit": pick([False, False, True]),
        "scheduler": pick(["greedy", "list", "search"]),
        "search_steps": 100,
        "device": pick(["xc7vx690t", "xczu9eg", "lfe5u-85f", "osu018"]),
        "inverter_adders": pick([1, 2]),
    }
    if keys.get("multiplier") == "pipelined":
        keys["squarer_interval"] = pick([None, None, 1, 2, 5])
    return {name: value for name, value in keys.items() if value is not None}
