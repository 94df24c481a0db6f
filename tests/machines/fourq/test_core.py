"""Hand-written words on both engines: each rule exactly on time, and one cycle off."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from isosim.algorithms.state import Variable
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.machines.fourq.engine.reference import FourQReference
from isosim.machines.fourq.model.encoding import INSTRUCTION, AdderOp, MultiplierOp
from tests.machines.fourq.support import P, build_of, program_of

ENGINES = ("native", "simpy")
A, B, C, D = VARIABLES = tuple(Variable(name, 1) for name in "abcd")
EMPTY = build_of(program_of(lambda state: None, (A, B), (C, D)))


def read(cycle, a=0, b=1):
    return [(cycle, {"read": 1, "address_a": a, "address_b": b})]


def write(cycle, register=2):
    return [(cycle, {"write": 1, "address_a": register})]


def load(cycle):
    return [(cycle, {"adder_load": 1})]


def adder(cycle, op):
    return [(cycle, {"adder": op}), (cycle + 1, {"adder": AdderOp.REDUCE})]


def total(cycle, op=AdderOp.ADD):
    return read(cycle) + load(cycle + 2) + adder(cycle + 3, op)


def partials(cycle, starts=(3, 5, 6, 8)):
    """The paper's Figure 3, up to the accumulator."""
    ops = [(cycle + start, {"multiplier": op}) for op, start in enumerate(starts, 1)]
    return [*read(cycle), (cycle + 2, {"multiplier": MultiplierOp.LOAD}), *ops]


def fold(cycle, register=2):
    return adder(cycle, AdderOp.FOLD) + write(cycle + 2, register)


def words_of(actions):
    words = [0] * (max(cycle for cycle, _ in actions) + 1)
    for cycle, fields in actions:
        words[cycle] |= INSTRUCTION.pack(**fields)
    words[-1] |= INSTRUCTION.pack(multiplier=MultiplierOp.RETURN)
    return tuple(words)


def run(engine_name, actions, a=5, b=3):
    engine = replace(EMPTY, image=replace(EMPTY.image, program=words_of(actions))).engine(
        engine_name
    )
    engine.write(0, a)
    engine.write(1, b)
    return engine.run(EMPTY.image.tasks["task"], 0).cycles, engine.read(2)


SUBTRACT_B = read(16) + load(18) + adder(19, AdderOp.SUBTRACT_FROM_RESULT)

LEGAL = {
    "a sum": (total(0) + write(5), 6, 8),
    "a difference": (total(0, AdderOp.SUBTRACT) + write(5), 6, 2),
    "sums two cycles apart": (total(0) + write(5, 3) + total(2) + write(7), 8, 8),
    "operands that wait": (read(0) + load(2) + adder(9, AdderOp.ADD) + write(11), 12, 8),
    "a result that waits": (total(0) + write(9), 10, 8),
    "a product": (partials(0) + fold(17), 20, 15),
    "a product that waits": (partials(0) + fold(30), 33, 15),
    "products seven cycles apart": (partials(0) + fold(17, 3) + partials(7) + fold(24), 27, 15),
    "a sum that goes on from a product": (
        partials(0) + adder(17, AdderOp.FOLD) + SUBTRACT_B + write(21),
        22,
        12,
    ),
}

FAULTY = {
    "a load before the RAM's data": (read(0) + load(1), "early read", 1),
    "a load after the RAM's data": (read(0) + load(3), "early read", 3),
    "a sum in the cycle of its load": (read(0) + load(2) + adder(2, AdderOp.ADD), "early read", 2),
    "a write of an unreduced sum": (total(0) + write(4), "early read", 4),
    "a second write": (total(0) + write(5) + write(6), "early read", 6),
    "a read beside a write": (total(0) + write(5) + read(5), "port clash", 5),
    "a read of what was never written": (read(0, 0, 200) + load(2), "unwritten register", 0),
    "a read of a result before its write": (
        total(0) + read(4, 2) + write(5) + load(6) + adder(7, AdderOp.ADD) + write(9),
        "unwritten register",
        4,
    ),
    "a load over waiting operands": (read(0) + load(2) + read(1) + load(3), "busy unit", 3),
    "a sum over an unreduced one": (
        total(0)[:-1] + total(1),
        "busy unit",
        4,
    ),
    "a sum over an unwritten one": (total(0) + total(2) + write(7), "expired result", 5),
    "going on from nothing": (total(0, AdderOp.ADD_TO_RESULT), "early read", 3),
    "a reduction of nothing": ([(0, {"adder": AdderOp.REDUCE})], "early read", 0),
    "an early fold": (partials(0) + fold(16), "early read", 16),
    "a fold after the next clear": (
        partials(0) + fold(18, 3) + partials(7) + fold(24),
        "expired result",
        18,
    ),
    "partial products too close": (partials(0, (3, 4, 6, 8)) + fold(17), "busy unit", 4),
    "partial products out of order": (partials(0, (3, 6, 5, 8)) + fold(17), "bad instruction", 5),
    "a partial product without operands": (partials(0)[2:] + fold(17), "early read", 3),
    "a product over the last one's operands": (
        partials(0) + partials(5)[:2] + fold(17),
        "busy unit",
        7,
    ),
    "a return before the fold": ([*partials(0), (17, {})], "unfinished work", 17),
    "a return before the write": (total(0), "unfinished work", 4),
    "no such adder code": ([(0, {"adder": 7})], "bad instruction", 0),
    "no such multiplier code": ([(0, {"multiplier": 7}), (1, {})], "bad instruction", 0),
}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", LEGAL)
def test_what_is_on_time_runs(name, engine):
    actions, cycles, value = LEGAL[name]
    assert run(engine, actions) == (cycles, value)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_is_caught_in_its_cycle(name, engine):
    actions, kind, cycle = FAULTY[name]
    with pytest.raises(HazardError) as caught:
        run(engine, actions)
    assert (caught.value.kind, caught.value.cycle) == (kind, cycle)


def test_both_engines_reduce_extreme_values_to_the_same_bits():
    edges = (0, 1, 2**64 - 1, 2**64, 2**126, P - 1, P)
    for a, b in ((a, b) for a in edges for b in edges):
        for name, exact in ("a sum", a + b), ("a difference", a - b), ("a product", a * b):
            native, simpy = (run(engine, LEGAL[name][0], a, b)[1] for engine in ENGINES)
            assert native == simpy
            assert 0 <= native <= P
            assert (native - exact) % P == 0


def test_both_engines_judge_a_flipped_bit_alike():
    build, random = resolve({"machine": "fourq"}).build(), Random(1)
    port, entry = build.image.tasks["validate"], build.image.routines["validate"]

    def outcome(image, name):
        engine = replace(build, image=image).engine(name)
        for register in range(image.scratch_base):
            engine.write(register, pow(3, 100 + register, P))
        try:
            return "ran", engine.run(port, 0, trace=True)
        except HazardError as error:
            return error.kind, error.cycle

    kinds = Counter()
    for _ in range(400):
        program = list(build.image.program)
        program[random.randrange(entry, len(program))] ^= 1 << random.randrange(
            12, INSTRUCTION.width
        )
        native, simpy = (outcome(replace(build.image, program=tuple(program)), e) for e in ENGINES)
        assert native == simpy
        kinds[native[0]] += 1
    assert {"ran", "early read", "busy unit", "port clash", "bad instruction"} <= set(kinds)


def test_the_order_of_events_within_a_cycle_changes_nothing():
    class Reversed(FourQReference):
        def addressed(self, fields):
            return super().addressed(fields)[::-1]

    build = resolve({"machine": "fourq"}).build()
    port, runs = build.image.tasks["validate"], []
    for engine in FourQReference(build.machine, build.image), Reversed(build.machine, build.image):
        for register in (*port.inputs["x"], *port.inputs["y"]):
            engine.write(register, pow(3, 100 + register, P))
        runs.append(engine.run(port, 0, trace=True))
    assert runs[0] == runs[1]
