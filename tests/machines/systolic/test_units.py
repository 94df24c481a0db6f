"""The units beyond the paper's core: each rule on time and one cycle off, on both engines."""

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from tests.machines.systolic.words import (
    FIRST_WORD,
    PORT,
    AdderOp,
    addition,
    image_of,
    inversion,
    product,
)
from tests.support import TOY21, TOY128, sidh_cases, slow

P = 2**62 * 3**40 * 5 - 1
MACHINE = SystolicMachine(
    P, multiplier="pipelined", multiplier_interval=3, adders=2, adder_bits=64, inversion_unit=True
)
R = 2 ** (9 * 15)  # Nine rounds, as a digit has at most a quarter of e2's bits.
SUM, PRODUCT, INTERVAL, INVERSE = 2 * 2, 16, 3, 3 * ((49 * 129 + 57) // 17) + 3
A, B = P + 5, P - 2
ADD, SUBTRACT = AdderOp.ADD, AdderOp.SUBTRACT

engines = pytest.mark.parametrize("engine", [native_engine, SystolicReference])


def run(engine, *actions):
    core = engine(MACHINE, image_of(MACHINE, actions, {0: A, 1: B}))
    core.run(PORT, key=0)
    return core


def two_products(distance=INTERVAL, first_write=2 + PRODUCT):
    yield from product(2, first_write)
    yield from product(2 + distance, 3 + distance + PRODUCT, right=0, result=3)


def two_inversions(second):
    yield from inversion(2, 2 + INVERSE)
    yield from inversion(second, second + INVERSE, operand=1, result=3)


@engines
def test_two_adders_take_an_operation_in_every_cycle(engine):
    operations = enumerate([(ADD, 0, 1), (SUBTRACT, 1, 0), (SUBTRACT, 0, 1), (ADD, 1, 1)], 2)
    core = run(engine, *(one for at, op in operations for one in addition(at, at + SUM, *op, at)))
    assert list(map(core.read, range(2, 6))) == [3, 2 * P - 7, 7, 2 * B]


@engines
def test_six_ports_serve_two_reads_and_two_writes_in_one_cycle(engine):
    clash = 2 + PRODUCT
    core = run(
        engine,
        *product(2, clash),
        *addition(clash - SUM, clash, ADD, result=3),
        *addition(clash + 2, clash + 2 + SUM, SUBTRACT, result=4),
        *product(clash + 2, clash + 2 + PRODUCT, result=5),
    )
    assert (core.read(3), core.read(4)) == (3, 7)
    assert core.read(2) * R % P == core.read(5) * R % P == A * B % P


@engines
@pytest.mark.parametrize("write", [2 + PRODUCT, 1 + INTERVAL + PRODUCT])
def test_a_product_can_be_written_until_the_next_one_replaces_it(engine, write):
    core = run(engine, *two_products(first_write=write))
    assert [core.read(register) * R % P for register in (2, 3)] == [A * B % P, A * A % P]


@engines
def test_the_inverter_restarts_in_the_cycle_after_its_write(engine):
    core = run(engine, *two_inversions(3 + INVERSE))
    assert (core.read(2), core.read(3)) == tuple(pow(x, -1, P) * R * R % P for x in (A, B))


EXPIRY = 2 + INTERVAL + PRODUCT
READ_2 = {"read_1": 1, "address_c": 2}
BROKEN = {
    "early sum": (addition(2, 1 + SUM, ADD), "early read", 1 + SUM),
    "late sum": (addition(2, 3 + SUM, ADD), "early read", 3 + SUM),
    "a reduction asked for": (addition(2, 9, AdderOp.REDUCE_SUM), "bad instruction", 2),
    "the adder's operands": ([(0, {"read_0": 1}), *list(product(2, 30))[1:]], "early read", 2),
    "early product": (product(2, 1 + PRODUCT), "early read", 1 + PRODUCT),
    "restart": (two_products(distance=INTERVAL - 1), "busy unit", 1 + INTERVAL),
    "expiry": (two_products(first_write=EXPIRY), "expired result", EXPIRY),
    "read and write": ([*addition(2, 2 + SUM, ADD), (2 + SUM, READ_2)], "port clash", 2 + SUM),
    "two writes": ([*product(2, 20), *addition(20 - SUM, 20, ADD)], "port clash", 20),
    "early inverse": (inversion(2, 1 + INVERSE), "early read", 1 + INVERSE),
    "busy inverter": (two_inversions(2 + INVERSE), "busy unit", 2 + INVERSE),
    "dropped inverse": ([*list(inversion(2, 0))[:2], (5000, {})], "unfinished work", 5000),
}
BROKEN = {name: (list(actions), *rest) for name, (actions, *rest) in BROKEN.items()}


@engines
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_rule_is_named_with_its_cycle(engine, name):
    actions, kind, cycle = BROKEN[name]
    with pytest.raises(HazardError) as caught:
        run(engine, *actions)
    assert (caught.value.kind, caught.value.cycle) == (kind, FIRST_WORD + cycle)


FIGURES = {"latency": 5, "interval": 7, "luts": 900, "ffs": 700, "dsps": 4, "clock_mhz": 150}


@pytest.mark.parametrize(
    "keys",
    [
        {"prime": TOY21, "radix_bits": 8, "adders": 2, "adder_bits": 8},
        {"prime": TOY21, "radix_bits": 5, "inversion_unit": True, "scheduler": "list"},
        {"prime": TOY21, "multiplier": FIGURES, "multipliers": 3},
        slow({"prime": TOY128, "multiplier": "pipelined", "adders": 2, "inversion_unit": True}),
    ],
)
def test_both_engines_make_the_same_writes(keys):
    design = resolve(keys)
    workload, build = design.workload.workload(), design.build()
    inputs = draw_inputs(workload, {}, 3)
    native, simpy = (execute(workload, build, inputs, one, True) for one in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions


@pytest.mark.parametrize("interval", [1, 2, 9, 64])
def test_the_pipelined_core_gives_the_outside_answers(interval):
    keys = {"multiplier": "pipelined", "multiplier_interval": interval, "inversion_unit": True}
    for prime, inputs, outputs in sidh_cases("toy128"):
        result = isosim.run({"design": {"prime": prime, **keys}}, inputs=inputs)
        assert outputs.items() <= result.outputs.items()
