"""Seeded designs over every key of the systolic core, on primes small enough for SimPy."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal

import gmpy2

import isosim
from isosim.design.keys import key
from isosim.design.point import resolve
from tests.steered import PAIR, SCALARS, VALUES, WIDE, Steered, keyed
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


def _below_a_power(random, bits):
    return 2**bits - random.randrange(1, 8 * bits)


def _of_three_terms(random, bits):
    low, high = (2 ** random.randrange(2, bits * 7 // 8) for _ in "ab")
    return 2**bits - high + random.choice([-low, 0, low]) - 1


def _friendly(random, bits, cofactor_bits):
    cofactor = random.getrandbits(cofactor_bits) | 1 << cofactor_bits - 1
    return cofactor * 2 ** (bits - cofactor_bits) - 1


CANDIDATES = {
    "sparse": lambda random, bits: _friendly(random, bits + random.randrange(8), 4),
    "dense": lambda random, bits: _friendly(random, bits, random.randint(bits // 3, bits // 2 + 2)),
    "crandall": _below_a_power,
    "solinas": _of_three_terms,
    "general": lambda random, bits: random.getrandbits(bits) | 1 << bits - 1,
}


@cache
def prime_of(form, bits, seed=0):
    """One of about that size, and 3 modulo 4. Each form gets another reduction."""
    random = Random(seed)
    while True:
        candidate = CANDIDATES[form](random, bits)
        if candidate % 4 == 3 and gmpy2.is_prime(candidate):
            return candidate


SECOND_WIDE = isosim.Variable("second_wide")


@cache
def summing_program(modulus, seed):
    """Formulas in GF(p²) with long runs of sums, which fill any guard bits. They have no test."""
    ports = (*VALUES, *PAIR, WIDE)
    forms = (
        *(lambda a, b, c: a + b, lambda a, b, c: a - b, lambda a, b, c: a.twice()) * 4,
        *(lambda a, b, c: a * b, lambda a, b, c: a.square(), lambda a, b, c: (a + b).square()),
        *(lambda a, b, c: a * b + b * c, lambda a, b, c: a * c - b * b, lambda a, b, c: -a),
        *(lambda a, b, c: a.conjugate(), lambda a, b, c: a.real * b, lambda a, b, c: a * 5 - 1),
    )

    @isosim.routine("begin")
    def begin(state):
        state[SECOND_WIDE] = state[VALUES[2]].plus_i_times(state[VALUES[3]]).invert()

    @isosim.routine("mix")
    def mix(state):
        random, values = Random(seed), [*state.load((*VALUES[:2], WIDE, SECOND_WIDE))]
        for _ in range(random.randint(10, 40)):
            values.append(random.choice(forms)(*random.choices(values[-4:], k=3)))
        mixed = [old + new for old, new in zip(values[:4], values[-4:], strict=True)]
        state.store((WIDE, SECOND_WIDE), (mixed[2], mixed[3] * values[2]))
        state.store(VALUES[:2], (mixed[0].real, (mixed[1] - values[3]).imaginary))

    ladder = isosim.Call(keyed, SCALARS["first"], key_step=1, scalar="first")
    calls = isosim.Call(begin), isosim.Call(mix, 4), ladder
    return isosim.Program(modulus, (isosim.Task("task", calls, ports, ports, scalars=SCALARS),))


class Summing(Steered):
    @property
    def program(self):
        return summing_program(self.modulus, self.seed)


PROGRAMS = {"formulas": Formulas, "summing": Summing, "steered": Steered}


class FormKeys(isosim.WalkKeys):
    """Any of these programs, on a prime of any form."""

    program: Literal[tuple(PROGRAMS)] = key("summing", "The kind of program")
    prime_form: Literal[tuple(CANDIDATES)] = key("general", "The prime's form")
    prime_bits: int = isosim.integer_key(20, "The prime's size", 12, 2000)
    formula_seed: int = isosim.integer_key(0, "Draws the prime and the formulas", 0, 10**6)

    @property
    def problem(self):
        return "Forms"

    def workload(self):
        prime = prime_of(self.prime_form, self.prime_bits, self.formula_seed)
        return PROGRAMS[self.program](prime, self.formula_seed)


def random_folding_design(seed):
    """One with `multiplier: folding`. Any 8 seeds in a row have each kind of arithmetic twice."""
    random = Random(f"folding {seed}")
    pick = random.choice
    keys = {
        "workload": f"{__name__}:FormKeys",
        "program": pick(["formulas", "summing", "summing", "steered", "steered"]),
        "prime_form": pick(list(CANDIDATES)),
        "prime_bits": pick([12, 23, 40, 57, 63, 64, 67, 122]),
        "formula_seed": seed,
    }
    if seed % 7 == 6:
        keys = pick([{"prime": TOY21}, {"workload": "chain", "prime": FRIENDLY, "chain_length": 4}])
        keys |= {"overlap": pick([False, True]), "queue_depth": pick([2, 4])}
    if is_whole := seed % 4 >= 2:
        keys |= {"word": "fp2", "pipelines": 1 + seed % 2, "guard_bits": pick([2, 2, 3, 4, 6, 10])}
    else:
        keys |= {"sums_of_products": seed % 2 == 1, "guard_bits": pick([0, 0, 1, 1, 2, 3, 7])}
    memory = pick(["block", "block", "lut", "flip-flops"])
    keys |= {
        "multiplier": "folding",
        "multiplier_interval": pick([1, 1, 2, 3, 7]),
        "multiplier_depth": pick([1, 2, 3]),
        "karatsuba_levels": pick([0, 0, 1, 2]),
        "adders": pick([1, 1, 2] if keys["guard_bits"] else [1, 2, 3, 4]),
        "adder_bits": pick([8, 16, 256]),
        "adder_style": pick(["ripple", "fast"]),
        "read_ports": pick([None, None, 1, 2, 3, 4, 5, 6]),
        "write_ports": pick([None, None, 1, 2, 3]),
        "read_latency": pick([1, 2, 2, 3, 4]),
        "forwarding": pick([False, True]),
        "register_memory": memory,
        "register_banks": 1 if memory == "flip-flops" or is_whole else pick([1, 1, 2, 4]),
        "registers": "auto" if memory == "flip-flops" else pick(["auto", "auto", 256, 302]),
        "inversion_unit": pick([False, False, True]),
        "inverter_adders": pick([1, 2]),
        "scheduler": pick(["greedy", "list", "search"]),
        "search_steps": 100,
        "device": pick(["xc7vx690t", "xczu9eg", "lfe5u-85f", "osu018"]),
    }
    keys = {name: value for name, value in keys.items() if value is not None}
    return with_few_registers(keys) if random.random() < 0.2 else keys


def with_few_registers(keys):
    """Up to eight fewer than the fastest code uses, as far as the program still fits."""
    fastest = resolve(keys | {"registers": "auto"}).build().image.registers_used
    for registers in range(fastest - 8, fastest):
        with suppress(isosim.InfeasibleError):
            resolve(keys | {"registers": max(1, registers)}).build()
            return keys | {"registers": registers}
    return keys
