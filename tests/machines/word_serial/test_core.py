"""The word-serial core's compiler and its two engines."""

from dataclasses import replace

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import HazardError, InfeasibleError
from isosim.experiments.evaluation.evaluating import evaluate_verified, execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.machines.word_serial.model.encoding import Op, encoding
from tests.machines.word_serial.support import FREE, random_design
from tests.rtl.small_workload import SmallKeys
from tests.support import ROOT, TOY21, seeds, slow

TOY31 = {"e2": 22, "e3": 3, "f": 13}


def executions(design, build=None):
    build, workload = build or design.build(), design.workload.workload()
    inputs = draw_inputs(workload, None, 1)
    return (execute(workload, build, inputs, engine, True) for engine in ("native", "simpy"))


@pytest.mark.parametrize("seed", seeds(12, 40, 400))
def test_the_engines_agree_on_a_random_program_in_every_write_and_cycle(seed):
    native, simpy = executions(resolve(random_design(seed)))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions


@pytest.mark.parametrize("seed", range(4))
def test_a_strategy_is_told_the_cycles_that_the_engine_counts(seed):
    design = resolve(random_design(seed))
    told = design.machine.compilation(design.workload.workload(), design.workload.walks()).cycles
    counted = {(one.routine, one.cycles) for one in evaluate_verified(random_design(seed)).routines}
    named = {(routine.name, cycles) for routine, cycles in told.items()}
    assert {one for one in counted if one[0] in ("slots", "keyed", "ladder")} <= named


@pytest.mark.parametrize(
    ("keys", "cycles"),
    [
        ({"prime": TOY31}, 689_799),
        ({"prime": TOY31, "word_bits": 64}, 616_887),
        ({"workload": "x25519", "host_cycles": 0, "zero_words": "drop"}, 582_242),
        ({"workload": "ecc", "curve": "P-256", "preset": "optimized"}, 2_237_353),
        slow({"preset": "jao2018"}, 394_514_271),
        slow({"preset": "optimized"}, 322_872_782),
        slow({"word_bits": 64, "host_cycles": 0}, 103_438_302),
        slow(
            {"prime": "p434", "word_bits": 16, "zero_words": "drop", "host_cycles": 0}, 204_042_140
        ),
        slow({"workload": "sike", "prime": "p751", "word_bits": 64}, 115_135_580),
    ],
)
def test_the_published_pace_keeps_the_released_cycles(keys, cycles):
    assert evaluate_verified({"machine": "word-serial", **keys}).cycles == cycles


def test_the_multiplier_works_in_all_but_one_cycle_of_a_product():
    """P-256 takes five words, and two words of p + 1 are not zero."""
    keys = {"workload": "ecc", "curve": "P-256", "word_bits": 64, "zero_words": "drop"}
    figures = evaluate_verified(FREE | keys).system
    assert (figures["multiply_cycles"], figures["square_cycles"]) == (25 + 10 + 1, 15 + 10 + 1)


def changed_word(design, op, fields):
    """The build with these fields in its first instruction of that kind."""
    build = design.build()
    word, program = encoding(build.machine, build.image.registers_used).word, [*build.image.program]
    at = next(at for at, each in enumerate(program) if word.unpack(each)["op"] == op)
    program[at] = word.pack(**word.unpack(program[at]) | fields)
    return replace(build, image=replace(build.image, program=tuple(program)))


BUFFER = 8


@pytest.mark.parametrize(
    ("op", "fields", "kind"),
    [
        (Op.MULTIPLY, {"right": BUFFER}, "bad instruction"),
        (Op.MULTIPLY, {"op": Op.SQUARE}, "bad instruction"),
        (Op.MULTIPLY, {"op": Op.HOLD}, "bad instruction"),
        (Op.MULTIPLY, {"op": Op.SUBTRACT + 1}, "bad instruction"),
        (Op.MULTIPLY, {"left": BUFFER}, "unwritten register"),
        (Op.MULTIPLY, {"target": 7}, "bad address"),
    ],
)
def test_both_engines_stop_at_what_the_hardware_cannot_do(op, fields, kind):
    design = resolve(FREE | {"workload": SmallKeys, "guard_bits": 1})
    build, workload, errors = changed_word(design, op, fields), design.workload.workload(), []
    for engine in ("native", "simpy"):
        with pytest.raises(HazardError) as caught:
            execute(workload, build, draw_inputs(workload, None, 1), engine)
        errors.append((caught.value.kind, caught.value.cycle, caught.value.detail))
    assert errors[0] == errors[1]
    assert errors[0][0] == kind


def test_values_that_are_never_live_together_share_a_register():
    image = resolve(FREE | {"workload": "sidh", "prime": TOY21}).build().image
    apart = sum(len(names.split(" | ")) for names in image.register_names)
    assert image.registers_used < apart - 20


@pytest.mark.parametrize(
    "bound", ["max_prime_bits", "max_key_bits", "max_program_words", "max_steps", "max_registers"]
)
def test_a_job_that_is_too_large_is_refused_with_the_size_that_it_needs(bound):
    keys = FREE | {"workload": SmallKeys, "loadable": True}
    with pytest.raises(InfeasibleError, match=f"set {bound} to at least") as caught:
        isosim.run(**keys, **{bound: 2})
    needed = int(str(caught.value).split()[-1])
    assert isosim.run(**keys, **{bound: needed}).verified


def test_a_choice_that_no_address_can_follow_is_refused():
    first, second, third = (isosim.Variable(name, degree=1) for name in "abc")

    @isosim.routine("crossed")
    def crossed(state):
        state[isosim.choose((first, second), "key")] = state[isosim.choose((third, first), "key")]

    class Crossed(SmallKeys().workload().__class__):
        variables = first, second, third
        steps = (isosim.Call(crossed, key_step=1),)
        program = isosim.Program(251, (isosim.Task("t", steps, variables, variables, 1),))

    keys = resolve({"machine": "word-serial"})
    with pytest.raises(InfeasibleError, match="copy that one into a variable of its own"):
        keys.machine.compile(Crossed(), keys.workload.walks())


def test_the_listing_shows_the_buffer_the_moving_addresses_and_the_waits():
    listing = resolve({"machine": "word-serial", "workload": SmallKeys}).build().listing()
    lines = {line[7:].partition(";")[0] for line in listing.splitlines()}
    assert {"pick      1 bits", "square    *low, *low, *low", "add       high, _, low"} <= lines
    assert "; wait " in listing


def test_a_clock_is_assumed_unless_it_is_asked_to_be_estimated():
    keys = FREE | {"workload": SmallKeys, "device": "sg13g2"}
    given, auto = (isosim.run(**keys, frequency_mhz=mhz) for mhz in (100, "auto"))
    assert (given.clock_mhz, given.basis["clock_mhz"]) == (100, "assumed")
    assert (auto.clock_mhz != 100, auto.basis["clock_mhz"]) == (True, "estimated")
    assert "Virtex" not in " ".join(given.notes)


@pytest.mark.parametrize(("pacing", "is_charged"), [("published", True), ("none", False)])
def test_the_hosts_hashing_is_said_to_be_charged_or_left_out(pacing, is_charged):
    notes = " ".join(isosim.run(machine="word-serial", workload=SmallKeys, pacing=pacing).notes)
    assert ("is charged" in notes, "no figure here" in notes) == (is_charged, not is_charged)


@pytest.mark.slow
def test_the_tiny_core_verifies_in_15_million_cycles_from_one_macro():
    result = isosim.run(ROOT / "configs/best/sqisign-tiny.yaml")
    assert (result.verified, result.outputs["valid"]) == (True, True)
    assert result.cycles <= 15_000_000
    assert result.ram_bits <= 1024 * result.design["word_bits"]
    # What `isosim synth` and `isosim power` found of this core, which is in no fit.
    estimated = result.area.total_kge, result.clock_mhz, result.energy_uj
    assert estimated == pytest.approx((106.5, 148, 2389), rel=0.05)
    assert not result.extrapolated
