"""What the machines offer, and the forecasts of it against real compilations."""

from random import Random

import pytest

from isosim.design.point import resolve
from isosim.design.workload import WORKLOADS
from isosim.errors import InfeasibleError
from isosim.experiments.config.loading import Settings
from isosim.experiments.exploration.drafting import Draft, Forecaster
from isosim.experiments.exploration.families import families
from tests.support import TOY21, TOY128, slow

JOB = {"preset": "optimized", "workload": "chain", "prime": TOY128, "device": "lfe5u-85f"}


def kinds(given):
    designs = (resolve(family.first | given).as_dict() for family in families(given))
    return [(keys["machine"], keys.get("multiplier"), keys.get("word")) for keys in designs]


@pytest.mark.parametrize("workload", WORKLOADS.names())
def test_each_offered_value_is_one_that_its_key_takes_and_keeps_the_problem(workload):
    given = {"preset": "optimized", "workload": workload, "device": "xc7a200t"}
    for family in families(given):
        first = resolve(family.first | given)
        first.check()
        for choice in (*family.hardware, *family.program):
            for change in choice:
                assert first.changed(**change).workload.problem == first.workload.problem


def test_a_key_that_the_user_sets_picks_the_offers_that_have_it():
    assert kinds(JOB | {"word_bits": 20}) == [("word-serial", None, None)]
    assert kinds(JOB | {"word": "fp2", "pipelines": 2}) == [("systolic", "folding", "fp2")]
    assert kinds(JOB | {"radix_bits": 8}) == [("systolic", "systolic", None)]
    assert kinds(JOB | {"multiplier": "PIPELINED"}) == [("systolic", "pipelined", None)]
    assert kinds(JOB | {"machine": "cortex-m4"}) == [("cortex-m4", None, None)]


def test_a_key_that_rules_out_an_offers_first_design_leaves_its_others():
    given = JOB | {"machine": "word-serial", "guard_bits": 0}
    (family,) = families(given)
    resolve(family.first | given).check()
    assert family.first["sums_of_products"] is False


def test_no_offer_changes_a_key_that_the_user_sets():
    given = JOB | {"read_ports": 4, "queue_depth": 5, "adder_bits": 50}
    for family in families(given):
        changes = (change for choice in (*family.hardware, *family.program) for change in choice)
        assert given.keys().isdisjoint(set(family.first).union(*changes))


def test_words_are_offered_only_for_a_workload_that_has_them():
    assert "fp2" in {word for _, _, word in kinds(JOB)}
    assert "fp2" not in {word for _, _, word in kinds({"workload": "x25519"})}


@pytest.mark.parametrize(
    "keys",
    [
        {"machine": "word-serial", "device": "sg13g2"},
        slow({"multiplier": "folding", "word": "fp"}),
        # No forecast knows how many registers `auto` takes, and a RAM's macros come in steps.
        slow({"word": "fp2", "pipelines": 2, "device": "sg13g2", "registers": 256}),
        # Nor whether other hardware needs a call table, which on the ECP5 can set the clock.
        slow(
            {"multiplier": "pipelined", "rom_limit_kbit": 60, "prime": TOY21, "device": "xc7z020"}
        ),
    ],
)
def test_the_forecast_of_one_change_is_close_to_its_draft(keys):
    given, random = JOB | keys, Random(0)
    family = families(given)[0]

    def draft(chosen):
        return Draft(resolve(chosen | given), chosen, Settings())

    start = draft(family.first)
    forecast, compared = Forecaster(start, probes=12), 0
    assert forecast(family.first).figures["cycles"] == start.result.cycles
    for choice in family.hardware:
        chosen = family.first | random.choice(choice)
        try:
            expected, found = draft(chosen).guess.figures, forecast(chosen).figures
        except InfeasibleError:
            continue
        compared += expected != start.guess.figures
        assert found["cycles"] == pytest.approx(expected["cycles"], rel=0.1), chosen
        assert found["area"] == pytest.approx(expected["area"], rel=0.1), chosen
        assert found["clock_mhz"] == pytest.approx(expected["clock_mhz"], rel=0.05), chosen
    assert compared >= 3


@pytest.mark.parametrize("probes", [5, 12])
def test_a_routine_with_few_of_the_cycles_is_forecast_at_its_own_weight(probes):
    # The inversion has less than a probe's share of the cycles, but only while it has its unit.
    given = {"preset": "optimized", "workload": "ecc", "device": "osu018"}
    slow_inversion = families(given)[0].first | {"inversion_unit": False}
    start, expected = (
        Draft(resolve(keys | given), keys, Settings())
        for keys in (slow_inversion | {"inversion_unit": True}, slow_inversion)
    )
    found = Forecaster(start, probes)(slow_inversion).figures["cycles"]
    assert found == pytest.approx(expected.result.cycles, rel=0.01)
