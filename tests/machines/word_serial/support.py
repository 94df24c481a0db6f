"""Random programs that use all that the word-serial core can do, and random cores for them."""

from random import Random

import isosim
from isosim import Call, Variable

FREE = {"machine": "word-serial", "pacing": "none", "host_cycles": 0}
PRIMES = [
    2**8 * 3**6 * 7 - 1,
    2**31 - 1,
    2**62 - 57,
    2**61 - 1,
    2**36 * 3**16 * 89 - 1,
    2**96 - 2**37 - 1,
    2**127 - 1,
]
VALUES = tuple(Variable(f"v{number}") for number in range(3))
SMALL, FLAG = Variable("small", degree=1), Variable("flag", degree=1)
SLOTS = tuple(Variable(f"slot{number}", degree=1) for number in range(3))
PAIR = Variable("low", degree=1), Variable("high", degree=1)


def random_routine(name, seed, places, more=()):
    """It adds a random expression, and the values of `more`, to each of the places."""

    def body(state):
        random = Random(seed)
        values = [*state.load((*places, *more)), state.constant(random.getrandbits(200))]
        for _ in range(8):
            a, b, c, d = (random.choice(values[-3:] + values) for _ in range(4))
            values.append(
                random.choice(
                    [
                        lambda a, b, c, d: a + b,
                        lambda a, b, c, d: a - b,
                        lambda a, b, c, d: a * b,
                        lambda a, b, c, d: a.square() - b,
                        lambda a, b, c, d: a * b - c * d,
                        lambda a, b, c, d: (a - a).if_zero(b, c) + d.is_zero(),
                        lambda a, b, c, d: a.real.is_odd().select(b, c),
                    ]
                )(a, b, c, d)
            )
        for place in places:
            value = sum(state.load((place, *more)), values.pop())
            state[place] = value if place.degree == 2 else value.real

    return isosim.routine(name)(body)


@isosim.routine("judge")
def judge(state):
    state[FLAG] = state[SMALL].is_odd()


def random_workload(seed):
    """Its keys. One task loops, branches and picks by digits, and one has a second modulus."""
    random = Random(seed)
    prime, order = random.choice(PRIMES), random.choice([223, *PRIMES[:4]])
    digit_bits = random.choice([1, 2, 3, 5])
    table = tuple(Variable(f"table{number}", degree=1) for number in range(2**digit_bits))
    entry, slot = isosim.choose(table, "key"), isosim.choose(SLOTS, "index")
    swapped = isosim.choose(PAIR, "key"), isosim.choose(PAIR[::-1], "key")
    mix = random_routine("mix", seed, (*VALUES, SMALL))
    keyed = random_routine("keyed", seed + 1, (SMALL,), (entry, VALUES[0]))
    steps = (
        Call(random_routine("slots", seed + 2, (slot, SMALL)), index=random.randrange(3)),
        Call(keyed, repeat=4, index=36 // digit_bits, key_step=-1),
        Call(judge),
        isosim.Loop(FLAG, (Call(mix), Call(judge)), bound=2),
        isosim.Branch(FLAG, (Call(mix, repeat=2),), (Call(judge),)),
    )
    inputs, outputs = (*VALUES, SMALL, *SLOTS), (*VALUES, SMALL, *SLOTS)
    ladder = Call(random_routine("ladder", seed + 3, swapped), repeat=3, index=30, key_step=1)
    tasks = (
        isosim.Task("main", steps, (*inputs, *table), outputs, 40 * digit_bits, digit_bits),
        isosim.Task("other", (ladder,), PAIR, PAIR, key_bits=33, modulus=order),
    )

    class Mixture(isosim.Workload):
        counted_phases, varies = ("all",), False
        program = isosim.Program(prime, tasks)

        def inputs(self, given, random):
            return {"seed": random.getrandbits(32)}

        def perform(self, runner, inputs):
            draw, results = Random(inputs["seed"]), {}
            for task in tasks:
                top = (task.modulus or prime) - 1
                parts = (draw.choice([0, top, draw.randrange(top)]) for _ in iter(int, 1))
                values = {v.name: (next(parts), (v.degree - 1) * next(parts)) for v in task.inputs}
                results |= runner.run("all", task.name, values, draw.getrandbits(task.key_bits))
            return results

    class Keys(isosim.WorkloadKeys):
        problem = property(lambda self: "A random program")

        def workload(self):
            return Mixture()

    return Keys


def random_core(seed):
    random = Random(seed)
    guard_bits = random.choice([0, 0, 1, 3, 8])
    return {
        "machine": "word-serial",
        "word_bits": random.choice([16, 17, 24, 32, 33, 56, 64]),
        "zero_words": random.choice(["keep", "drop", "drop"]),
        "ram_ports": (1, 3)[seed % 2],
        "pacing": random.choice(["published", "none", "none"]),
        "host_cycles": random.choice([0, 0, 0, 1, 5]),
        "guard_bits": guard_bits,
        "sums_of_products": guard_bits > 0 and random.random() < 0.7,
    }


def random_design(seed):
    return random_core(seed) | {"workload": random_workload(seed)}
