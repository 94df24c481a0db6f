"""Each timing rule of the systolic core, exactly on time and one cycle off, on both engines."""

import itertools
from collections import defaultdict
from dataclasses import replace
from random import Random

import pytest

from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image, Port
from isosim.models.sequencer import Step, step_format
from tests.machines.systolic import edge_operands
from tests.machines.systolic.words import AdderOp, MultiplierOp
from tests.support import TOY21

P = 2**8 * 3**6 * 7 - 1
MACHINE = SystolicMachine(P, multipliers=2, radix_bits=8, adder_bits=8)
STAGES, LATENCY, RESTART = 3, 3 * 3 + 4, 2 * 3 + 6  # Table 4's rules, at three words.
FIRST_WORD = 3  # The controller's cycles before it.
A, B = P + 5, P - 2

engines = pytest.mark.parametrize("engine", [native_engine, SystolicReference])


def run(engine, *actions):
    """Runs one routine of (cycle, fields) actions, and gives the engine."""
    cycles = defaultdict(dict)
    for cycle, fields in actions:
        cycles[cycle].update(fields)
    cycles[max(cycles)]["multiplier"] = MultiplierOp.RESET
    program = tuple(MACHINE.instruction.pack(**cycles[at]) for at in range(max(cycles) + 1))
    step = Step(entry=0, repeat=1, index=0, key_step=0, last=1)
    words, port = step_format([step]), Port(0, 1, 1, {}, {})
    rom = (words.pack(repeat=1, last=1),)
    core = engine(MACHINE, Image(program, rom, words, {0: A, 1: B}, {"t": port}, 0, 8, {}, ()))
    core.run(port, key=0)
    return core


def read(cycle, a=0, b=1):
    return cycle, {"read_0": 1, "address_a": a, "address_b": b}


def addition(start=2, reduce=2 + STAGES, write=2 + 2 * STAGES):
    yield read(0)
    yield start, {"adder_0": AdderOp.ADD}
    yield reduce, {"adder_0": AdderOp.REDUCE_SUM}
    yield write, {"write_0": 1, "address_a": 2}


def product(start, write, register=2):
    yield read(start - 2)
    yield start, {"multiplier": MultiplierOp.START}
    yield write, {"write_1": 1, "address_b": register}


def three_products(restart=2 + RESTART, first_write=2 + LATENCY):
    """The third goes to the lane of the first."""
    yield from product(2, first_write)
    yield from product(3, first_write + 1, 3)
    yield from product(restart, restart + LATENCY + 2, 4)


@engines
def test_an_addition_on_time_is_reduced_modulo_2p(engine):
    assert run(engine, *addition()).read(2) == A + B - 2 * P


@engines
def test_products_on_time_are_montgomery_products(engine):
    core = run(engine, *three_products())
    assert {core.read(register) * 2**24 % P for register in (2, 3, 4)} == {A * B % P}


@engines
def test_a_result_lasts_until_its_lane_overwrites_it(engine):
    last = 2 + RESTART + MACHINE.unit.timing.overwrite_delay - 1
    assert run(engine, *three_products(first_write=last)).read(2) * 2**24 % P == A * B % P


EXPIRY = 2 + RESTART + MACHINE.unit.timing.overwrite_delay
BROKEN = {
    "operands": (addition(start=1), "early read", 1),
    "reduction": (addition(reduce=1 + STAGES), "early read", 1 + STAGES),
    "sum": (addition(write=1 + 2 * STAGES), "early read", 1 + 2 * STAGES),
    "late sum": (addition(write=3 + 2 * STAGES), "early read", 3 + 2 * STAGES),
    "product": (product(2, 1 + LATENCY), "early read", 1 + LATENCY),
    "parity": (product(3, 3 + LATENCY), "wrong parity", 3),
    "restart": (three_products(restart=RESTART), "busy unit", RESTART),
    "expiry": (three_products(first_write=EXPIRY), "expired result", EXPIRY),
    "port": ([*product(2, 2 + LATENCY), read(2 + LATENCY), (30, {})], "port clash", 2 + LATENCY),
    "unwritten": ([read(0, b=5), (9, {})], "unwritten register", 0),
    "scratch": ([read(0, b=9), (9, {})], "unwritten register", 0),
    "dropped product": ([*list(product(2, 0))[:2], (30, {})], "unfinished work", 30),
}
BROKEN = {name: (list(actions), *rest) for name, (actions, *rest) in BROKEN.items()}


@engines
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_rule_is_named_with_its_cycle(engine, name):
    actions, kind, cycle = BROKEN[name]
    with pytest.raises(HazardError) as caught:
        run(engine, *actions)
    assert (caught.value.kind, caught.value.cycle) == (kind, FIRST_WORD + cycle)


@pytest.fixture(scope="module")
def compiled():
    design = resolve({"prime": TOY21, "radix_bits": 8, "multipliers": 4})
    workload = design.workload.workload()
    return workload, design.build(), draw_inputs(workload, {}, 1)


def outcome(workload, build, inputs, engine):
    try:
        done = execute(workload, build, inputs, engine, trace=True)
    except HazardError as hazard:
        return hazard.cycle
    return [one.run for one in done.host.transactions]


@pytest.mark.parametrize("seed", range(12))
def test_both_engines_catch_a_stall_cut_short_in_a_compiled_image(compiled, seed):
    workload, build, inputs = compiled
    program, stall = list(build.image.program), build.machine.instruction.pack(stall=1)
    at = Random(seed).choice([at for at, word in enumerate(program) if word > stall + 1])
    program[at] -= 1
    broken = replace(build, image=replace(build.image, program=tuple(program)))
    native, simpy = (outcome(workload, broken, inputs, engine) for engine in ("native", "simpy"))
    assert native == simpy != outcome(workload, build, inputs, "native")


def test_simpy_does_not_depend_on_the_order_of_units_within_a_cycle(compiled, monkeypatch):
    expected, in_order, random = outcome(*compiled, "native"), SystolicReference.commands, Random(0)

    def shuffled(*arguments):
        commands = in_order(*arguments)
        return random.sample(commands, len(commands))

    monkeypatch.setattr(SystolicReference, "commands", shuffled)
    assert outcome(*compiled, "simpy") == expected


def outcomes(machine, image):
    """The hazard's kind and cycle, or None. Both engines must agree, also in their words."""
    found = []
    for engine in native_engine, SystolicReference:
        try:
            found.append(engine(machine, image).run(edge_operands.PORT, 0, trace=True))
        except HazardError as hazard:
            found.append(hazard.args)
            outcome = hazard.kind, hazard.cycle - edge_operands.first_word(machine)
        else:
            outcome = None
    assert found[0] == found[1]
    return outcome


def folding_core(form):
    machine = edge_operands.machine_of(P, form, multiplier_interval=5, read_ports=4, write_ports=2)
    word = (A,) * machine.arithmetic.parts
    return machine, lambda opcode: edge_operands.Case(opcode, (word,) * opcode.operands)


@pytest.mark.parametrize("form", ["lazy sums", "karatsuba", "paired"])
def test_an_operation_waits_for_the_passes_of_the_one_before(form):
    machine, case = folding_core(form)
    unit, place = machine.unit, machine.wiring.units.index(machine.unit)
    for first, second in itertools.product(unit.opcodes, repeat=2):
        earlier, later = unit.timing_of(first), unit.timing_of(second)
        start = machine.start_delay(place, first) + earlier.lead + earlier.interval - later.lead
        read = start - machine.start_delay(place, second)
        # With a longer lead, the second may follow as soon as the ports are free.
        if read > 2:
            images = (
                edge_operands.image_of(machine, [case(first), case(second)], [0, read - early])
                for early in (0, 1)
            )
            assert [outcomes(machine, each) for each in images] == [None, ("busy unit", start - 1)]


@pytest.mark.parametrize("form", ["lazy", "lazy sums", "karatsuba", "paired"])
@pytest.mark.parametrize(("shift", "kind"), [(-1, "early read"), (1, "expired result")])
def test_a_result_of_a_folding_core_is_there_for_one_cycle(form, shift, kind):
    machine, case = folding_core(form)
    for opcode in machine.wiring.units[0].opcodes[:1] + machine.unit.opcodes:
        image = edge_operands.image_of(machine, [case(opcode)])
        *before, wait, write = image.program
        assert wait & machine.instruction.pack(stall=1)
        moved = replace(image, program=(*before, wait + shift, write))
        assert outcomes(machine, image) is None
        assert outcomes(machine, moved) == (kind, machine.datapath.timings[opcode].write + shift)
