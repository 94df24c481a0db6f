"""Carmela's arithmetic, timing and hazards on hand-assembled routines, on both engines."""

from dataclasses import replace
from random import Random

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.kernel._native import ARITHMETIC_PATHS
from isosim.machines.carmela.engine.native import native_engine
from isosim.machines.carmela.engine.reference import CarmelaReference
from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, Opcode
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.models.image import Image, Port
from isosim.models.sequencer import Step, step_format
from isosim.simulator.reference import Selector
from tests.support import TOY21, TOY128, long

P = 2**216 * 3**137 - 1
MACHINE = CarmelaMachine(P, 256)
LIMIT = 2**511
SCRATCH = 16
START = 2  # The sequencer's cycles before the first word.
RETURN, SELECT = (CONTROL.pack(opcode=one) for one in (Opcode.RETURN, Opcode.SELECT))

ENGINES = native_engine, CarmelaReference
engines = pytest.mark.parametrize("engine", ENGINES)


def batch(opcode, *lanes):
    """A lane is (result, left, right), and perhaps further fields."""
    words = [
        LANE.pack(opcode=opcode, enabled=1, result=result, left=left, right=right, **dict(*more))
        for result, left, right, *more in lanes
    ]
    return words + [LANE.pack(opcode=opcode)] * (LANES[opcode] - len(lanes))


def load(engine, words, values=(5, -7), machine=MACHINE, index=0):
    step = Step(entry=0, repeat=1, index=index, key_step=0, last=1)
    word, port = step_format([step]), Port(0, 1, 1, {}, {})
    rom, constants = (step.packed(word),), dict(enumerate(values))
    image = Image(tuple(words), rom, word, constants, {"task": port}, 0, SCRATCH, {}, ())
    return engine(machine, image), port


def run(engine, words, *arguments, **options):
    core, port = load(engine, [*words, RETURN], *arguments, **options)
    return core, core.run(port, key=0, trace=True)


def fault(engine, words, *arguments, **options):
    with pytest.raises(HazardError) as raised:
        run(engine, words, *arguments, **options)
    return raised.value.kind, raised.value.cycle - START


def prime_with(words, zero_words, mac_bits):
    bits, low = words * mac_bits - 16, zero_words * mac_bits + 1
    cofactors = range(2 ** (bits - low) - 1, 0, -2)
    return next(p for f in cofactors if gmpy2.is_prime(p := (f << low) - 1))


@pytest.mark.parametrize(("mac_bits", "most_zeros"), [(64, 7), (128, 3), (256, 1)])
@pytest.mark.parametrize("path", ARITHMETIC_PATHS[:2])  # Carmela's engine uses no vectors.
def test_products_are_signed_montgomery_products_at_every_size(
    mac_bits, most_zeros, path, monkeypatch
):
    monkeypatch.setenv("ISOSIM_ARITHMETIC", path)
    random = Random(mac_bits)
    for words in range(1, 1024 // mac_bits + 1):
        for zero_words in {0, min(1, words - 1), min(most_zeros, words - 1)}:
            p, radix = prime_with(words, zero_words, mac_bits), 2 ** (words * mac_bits)
            machine, half = CarmelaMachine(p, mac_bits), radix // 2
            assert (machine.words, machine.zero_words) == (words, zero_words)
            values = [-half, half - 1, -1, 0, *(random.randrange(-half, half) for _ in range(4))]
            for opcode, turn in (Opcode.SQUARE, 0), *((Opcode.MULTIPLY, at) for at in (0, 1, 7)):
                lanes = [(8 + at, at, (at + turn) % 8) for at in range(8)]
                plain = [values[left] * values[right] for _, left, right in lanes]
                expected = [(x + x * pow(-p, -1, radix) % radix * p) // radix for x in plain]
                for engine in ENGINES:
                    core, _ = run(engine, batch(opcode, *lanes), values, machine)
                    assert [core.read(8 + at) for at in range(8)] == expected


@engines
@pytest.mark.parametrize(
    ("mac_bits", "opcode", "published"),
    [
        (256, Opcode.MULTIPLY, 90),
        (256, Opcode.SQUARE, 82),
        (256, Opcode.ADD, 14),
        (256, Opcode.REDUCE, 34),
        (128, Opcode.MULTIPLY, 234),
        (128, Opcode.SQUARE, 186),
    ],
)
def test_a_batch_takes_table_3s_cycles_however_full(engine, mac_bits, opcode, published):
    for count in 1, LANES[opcode]:
        lanes = [(2 + at, 0, 1) for at in range(count)]
        _, done = run(engine, batch(opcode, *lanes), machine=CarmelaMachine(P, mac_bits))
        assert done.cycles == START + 2 + published + 13
        assert len(done.writes) == count


@engines
@given(left=st.integers(-LIMIT, LIMIT - 1), edge=st.sampled_from([-LIMIT, LIMIT - 1]))
def test_a_sum_reaches_the_edge_of_a_register_and_overflows_past_it(engine, left, edge):
    for sign, lane in (1, (2, 0, 1)), (-1, (2, 0, 1, {"subtract": 1})):
        words, right = batch(Opcode.ADD, lane), edge - left
        beyond = right + (1 if edge > 0 else -1)
        if -LIMIT <= sign * right < LIMIT:
            assert run(engine, words, (left, sign * right))[0].read(2) == edge
        if -LIMIT <= sign * beyond < LIMIT:
            assert fault(engine, words, (left, sign * beyond)) == ("overflow", 2)


@engines
def test_an_overflow_names_the_cycle_of_its_lane(engine):
    words = batch(Opcode.ADD, (2, 1, 1), (3, 0, 0))
    assert fault(engine, words, (LIMIT // 2, 1)) == ("overflow", 3)


@engines
def test_reduction_covers_twice_the_prime_on_both_sides(engine):
    words = batch(Opcode.REDUCE, (0, 0, 0))
    for value in -2 * P, -P - 1, -1, 0, P - 1, P, 2 * P - 1:
        assert run(engine, words, [value])[0].read(0) == value % P
    for value in -2 * P - 1, 2 * P, -LIMIT, LIMIT - 1:
        assert fault(engine, words, [value]) == ("overflow", 2)


@pytest.mark.parametrize("engine", [CarmelaReference])
@pytest.mark.parametrize(
    ("left", "zero", "odd"), [(0, -7, 0), (1, 0, -7), (2**256, 0, 0), (P - 2, 0, -7), (P, -7, 0)]
)
def test_a_test_takes_p_for_zero_and_lasts_as_long_as_an_addition(engine, left, zero, odd):
    lanes = (2, 0, 1), (3, 0, 1, {"subtract": 1})
    core, done = run(engine, batch(Opcode.TEST, *lanes), (left, -7))
    assert (core.read(2), core.read(3)) == (zero, odd)
    assert done.cycles == run(engine, batch(Opcode.ADD, *lanes))[1].cycles


@engines
def test_the_lanes_of_a_sum_all_read_before_any_writes(engine):
    core, _ = run(engine, batch(Opcode.ADD, (0, 0, 1), (1, 0, 1, {"subtract": 1})))
    assert (core.read(0), core.read(1)) == (-2, 12)


@engines
def test_a_result_can_be_read_in_the_next_batch_and_not_in_its_own(engine):
    first, second = (SCRATCH, 0, 1), (2, SCRATCH, 0)
    assert run(engine, batch(Opcode.ADD, first) + batch(Opcode.ADD, second))[0].read(2) == 3
    assert fault(engine, batch(Opcode.ADD, first, second)) == ("unwritten register", 3)


@engines
def test_the_pointer_moves_an_address_by_its_stride(engine):
    words = batch(Opcode.ADD, (8, 0, 1, {"result_stride": 256 - 2}))
    assert run(engine, [SELECT, *words], index=3)[0].read(2) == -2
    assert fault(engine, words, index=3) == ("early read", 0)
    assert fault(engine, [SELECT, *words], index=5)[0] == "bad address"


def call(offset):
    return CONTROL.pack(opcode=Opcode.CALL, offset=offset)


@engines
def test_a_call_comes_back(engine):
    core, done = run(engine, [call(3), call(2), RETURN, *batch(Opcode.ADD, (0, 0, 0))])
    assert (core.read(0), done.cycles) == (20, START + 2 * 16 + 3 * 13)


@engines
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (batch(Opcode.MULTIPLY, (0, 0, 1)), ("overwritten operand", 2)),
        (batch(Opcode.MULTIPLY, (1, 0, 0), (2, 1, 0)), ("overwritten operand", 2)),
        (batch(Opcode.SQUARE, (0, 0, 0)), ("overwritten operand", 2)),
        (batch(Opcode.MULTIPLY, (2, 0, 1), (2, 1, 1)), ("port clash", 2)),
        (batch(Opcode.ADD, (2, 0, 1), (2, 1, 1)), ("port clash", 2)),
        (batch(Opcode.ADD, (2, 0, 3)), ("unwritten register", 2)),
        (batch(Opcode.ADD, (2, 0, 253)), ("bad address", 2)),
        (batch(Opcode.MULTIPLY, (2, 0, 1))[:7], ("bad instruction", 0)),
        (batch(Opcode.ADD, (2, 0, 1))[:3] + batch(Opcode.REDUCE), ("bad instruction", 0)),
        ([SELECT, 0], ("bad instruction", 16)),
        ([call(0)], ("bad instruction", 0)),
        ([call(2)], ("bad address", 0)),
    ],
)
def test_a_planted_fault_is_caught_in_its_cycle(engine, words, expected):
    assert fault(engine, words) == expected


def test_idle_lanes_are_not_reported_busy():
    core, _ = load(CarmelaReference, [*batch(Opcode.MULTIPLY, (2, 0, 1), (3, 0, 0)), RETURN])
    busy = [one for one in core.observe(0, Selector(0, 0)).busy if one.action == "multiply"]
    assert [one[2:] for one in busy] == [(2, 90, 0, 8), (2, 90, 1, 8)]


def traced(keys, engine, change=lambda image: image):
    design = resolve({"machine": "carmela", **keys})
    workload, build = design.workload.workload(), design.build()
    build = replace(build, image=change(build.image))
    return execute(workload, build, draw_inputs(workload, None, 1), engine, trace=True)


@pytest.mark.parametrize(
    "keys",
    [
        {"workload": "sidh", "prime": TOY21, "formulas": "cln16"},
        {"workload": "sidh", "prime": TOY21, "preset": "optimized", "randomize": True},
        {"workload": "chain", "prime": TOY128, "mac_bits": 64, "issue_cycles": 0, "call_cycles": 6},
        {"workload": "ecc", "curve": "P-256", "mac_bits": 64, "preset": "optimized"},
        long({"prime": "p434", "mac_bits": 128}),
        long({"prime": "p751", "preset": "optimized"}),
    ],
)
def test_the_engines_agree_on_every_write_and_cycle(keys):
    native, simpy = (traced(keys, engine) for engine in ("native", "simpy"))
    assert native.verified
    assert all(one.run.writes for one in native.host.transactions)
    assert native.host.transactions == simpy.host.transactions


def test_a_flipped_sign_in_the_rom_fails_the_verification():
    def flip(image):
        words, at = list(image.program), image.routines["ladder_step"] + 1
        assert LANE.unpack(words[at])["opcode"] == Opcode.ADD
        words[at] ^= LANE.pack(subtract=1)
        return replace(image, program=tuple(words))

    assert not traced({"workload": "ecc"}, "native", flip).verified
