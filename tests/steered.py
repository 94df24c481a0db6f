"""Seeded programs with tests, loops, branches, several scalars and a walk of any width."""

from dataclasses import dataclass
from functools import cache
from random import Random

import gmpy2

import isosim
from isosim.algorithms.program import Routine

VALUES = tuple(isosim.Variable(name, 1) for name in "xyzw")
WIDE = isosim.Variable("wide")
PAIR = isosim.Variable("left", 1), isosim.Variable("right", 1)
SCALARS = {"first": 3, "second": 4}


def operation(random, wide, a, b, c):
    options = (
        lambda: a * b + c,
        lambda: a.less_than(b) + c,
        lambda: a.is_odd().select(b, c),
        lambda: (a - b).if_zero(c, a),
        lambda: a ** random.randrange(40),
        lambda: wide.equals(a.plus_i_times(b)) + a.is_odd().plus_i_times(b).is_zero(),
    )
    return random.choice(options)()


def formula(seed, flag=None):
    """Mixes the values. If it sets a flag, that is true about two times in three."""

    def body(state):
        random, values = Random(seed), [*state.load(VALUES), state.constant(0), state.constant(2)]
        wide = state[WIDE]
        for _ in range(random.randint(3, 9)):
            values.append(operation(random, wide, *random.choices(values, k=3)))
        state[WIDE] = values[-1].is_odd().select(wide**3, wide.conjugate() * wide + 1)
        mixed = (old * values[-1 - at] + at + 1 for at, old in enumerate(values[:4]))
        state.store(VALUES, tuple(value * 3 for value in mixed))
        if flag:
            state[flag] = state[VALUES[0]].is_odd() + state[VALUES[1]].is_odd()

    return isosim.Call(Routine(f"formula_{seed}", body))


@isosim.routine("keyed")
def keyed(state):
    picked = isosim.choose(PAIR, "key")
    state[picked] = state[picked] * state[VALUES[2]] + 1


def walk(random):
    """On the integers modulo p: to multiply is to triple, and each step scales by its kernel."""
    degrees = [random.choice([1, 2]) for _ in range(random.randint(1, 5))]
    point = tuple(isosim.Variable(f"point.{at}", degree) for at, degree in enumerate(degrees))
    x, scale = VALUES[0], isosim.Variable("scale", 1)

    @isosim.routine("enter")
    def enter(state):
        state.store(point, tuple(state[x] + at for at in range(len(point))))

    @isosim.routine("triple")
    def triple(state):
        state.store(point, tuple(part * 3 for part in state.load(point)))

    @isosim.routine("derive")
    def derive(state):
        state[scale] = state[point[-1]].real + 1
        state[x] = state[x] * state[scale] + 1

    @isosim.routine("look")
    def look(state):
        state[VALUES[1]] = state[point[0]].real * 5

    def image(state, coordinates):
        return tuple(part * state[scale] for part in coordinates)

    def negate(state, coordinates):
        return tuple(-part for part in coordinates)

    step = isosim.Isogeny(3, point, triple, derive, image)
    return isosim.Call(enter), isosim.Walk(step, random.randint(1, 6), (), look, negate)


def steps(random, depth):
    made = []
    for _ in range(random.randint(1, 2)):
        flag, seed = isosim.Variable(f"flag.{depth}", 1), random.randrange(1000)
        kind = random.choice(["loop", "branch", "choice", "key"] if depth < 2 else ["key"])
        if kind == "loop":
            body = (*steps(random, depth + 1), formula(seed, flag))
            made += formula(seed + 1, flag), isosim.Loop(flag, body, random.randint(1, 7))
        elif kind == "key":
            name = random.choice(list(SCALARS))
            made.append(isosim.Call(keyed, SCALARS[name], key_step=1, scalar=name))
        else:
            then = steps(random, depth + 1) + (walk(random) if kind == "choice" else ())
            otherwise = steps(random, depth + 1) if kind == "choice" else ()
            made += formula(seed, flag), isosim.Branch(flag, then, otherwise)
    return tuple(made)


@cache
def steered_program(modulus, seed):
    random, ports = Random(seed), (*VALUES, *PAIR, WIDE)
    first = isosim.Branch(VALUES[3], (formula(seed),))
    task = isosim.Task("task", (first, *steps(random, 0)), ports, ports, scalars=SCALARS)
    return isosim.Program(modulus, (task,))


@dataclass(frozen=True)
class Steered(isosim.Workload):
    modulus: int
    seed: int
    counted_phases = ("task",)

    @property
    def program(self):
        return steered_program(self.modulus, self.seed)

    def inputs(self, given, random):
        values = {each.name: random.randrange(self.modulus) for each in (*VALUES, *PAIR, WIDE)}
        return values | {name: random.getrandbits(bits) for name, bits in SCALARS.items()}

    def perform(self, runner, inputs):
        (task,) = self.program.tasks
        values = {each.name: (inputs[each.name], each.degree - 1) for each in task.inputs}
        return runner.run("task", "task", values, task.key(**{n: inputs[n] for n in SCALARS}))


class SteeredKeys(isosim.WalkKeys):
    prime_bits: int = isosim.integer_key(20, "The prime's size", 2, 2000)
    formula_seed: int = isosim.integer_key(0, "Draws the prime and the program", 0, 10**6)

    @property
    def problem(self):
        return "Steered"

    def workload(self):
        modulus = Random(self.formula_seed).getrandbits(self.prime_bits) | 1 << self.prime_bits - 1
        while modulus % 4 != 3 or not gmpy2.is_prime(modulus):
            modulus += 1
        return Steered(modulus, self.formula_seed)


def steered(seed, prime_bits=20):
    return {"workload": f"{__name__}:SteeredKeys", "prime_bits": prime_bits, "formula_seed": seed}
