"""The climber and the goals, on made-up designs whose best can be found by trying them all."""

from itertools import product
from random import Random

import pytest

from isosim.errors import InfeasibleError
from isosim.experiments.exploration.climbing import Climber
from isosim.experiments.exploration.goals import Aims, Guess

FASTEST = {"time_ms": 1}


def aims(objectives=("luts", "time_ms"), limits=None, capacity=None, chooses_cores=False):
    return Aims(objectives, ("luts", "time_ms"), limits or {}, capacity or {}, chooses_cores)


def choices(**values):
    return [[{name: value} for value in listed] for name, listed in values.items()]


def guess(keys=None, paths=None, **figures):
    return Guess(keys or {}, figures, paths or {})


def pipelined(keys):
    """Three units, each of whose stages costs cycles and shortens its own path alone."""
    paths = {unit: 2 + 12 / stages for unit, stages in keys.items()}
    period = max(paths.values())
    return guess(keys, paths, time_ms=(20 + sum(keys.values())) * period, clock_mhz=1000 / period)


@pytest.mark.parametrize("start", [1, 2, 12])
def test_a_clock_that_no_single_change_can_move_is_found(start):
    stages = range(1, 13)
    every = (dict(zip("abc", each, strict=True)) for each in product(stages, repeat=3))
    best = min(pipelined(keys).figures["time_ms"] for keys in every)
    climber = Climber(pipelined, choices(a=stages, b=stages, c=stages), aims())
    assert climber.climb(dict.fromkeys("abc", start), FASTEST).figures["time_ms"] <= 1.01 * best
    assert len(climber.seen) < 12**3 / 4


def test_a_change_that_breaks_a_limit_is_made_with_the_one_that_mends_it():
    def forecast(keys):
        blocks = 400 / keys["interval"] * (0.75 if keys["karatsuba"] else 1)
        return guess(keys, time_ms=keys["interval"] + 0.1 * keys["karatsuba"], dsps=blocks)

    climber = Climber(
        forecast, choices(interval=(1, 2), karatsuba=(0, 1)), aims(limits={"dsps": 300})
    )
    assert climber.climb({"interval": 2, "karatsuba": 0}, FASTEST).keys == {
        "interval": 1,
        "karatsuba": 1,
    }


def test_a_change_that_lengthens_the_clock_is_made_with_the_one_that_mends_it():
    def forecast(keys):
        period = 6 if keys["wide_adder"] and not keys["late_read"] else 4
        cycles = 100 - 12 * keys["wide_adder"] + 2 * keys["late_read"]
        return guess(keys, time_ms=cycles * period, clock_mhz=1000 / period)

    climber = Climber(forecast, choices(wide_adder=(0, 1), late_read=(0, 1)), aims())
    summit = climber.climb({"wide_adder": 0, "late_read": 0}, FASTEST)
    assert summit.keys == {"wide_adder": 1, "late_read": 1}


def test_of_equal_designs_the_first_on_offer_wins_and_none_that_cannot_be_built():
    def forecast(keys):
        if keys["ports"] == 1:
            raise InfeasibleError("ports: too few")
        return guess(keys, time_ms=1)

    assert Climber(forecast, choices(ports=(1, 2, 4)), aims()).climb(
        {"ports": 4}, FASTEST
    ).keys == {"ports": 2}


def test_a_full_device_must_gain_more_than_a_few_percent():
    device = aims(capacity={"dsps": 100})
    roomy = device.score(guess(time_ms=100, dsps=80), FASTEST)
    assert device.score(guess(time_ms=98, dsps=100), FASTEST) > roomy
    assert device.score(guess(time_ms=95, dsps=100), FASTEST) < roomy
    assert device.score(guess(time_ms=1, dsps=101), FASTEST) > roomy


def test_an_unknown_figure_meets_no_limit():
    limited = aims(limits={"energy_uj": 5})
    assert limited.score(guess(time_ms=1), FASTEST) > limited.score(
        guess(time_ms=9, energy_uj=9), FASTEST
    )


def test_cores_run_from_the_fewest_that_are_fast_enough_to_the_most_that_fit():
    objectives = "luts", "operations_per_second"
    many = aims(objectives, {"operations_per_second": 250}, {"luts": 1000, "dsps": 70}, True)
    forms = many.with_cores(guess(luts=100, dsps=10, operations_per_second=100, time_ms=10), 1)
    assert [form.keys["cores"] for form in forms] == [3, 7]
    assert forms[1].figures == {
        "luts": 700,
        "dsps": 70,
        "operations_per_second": 700,
        "time_ms": 10,
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_spread_front_has_both_ends_and_nothing_that_is_beaten(seed):
    random = Random(seed)
    pairs = [(random.randint(1, 40), random.randint(1, 40)) for _ in range(60)]
    allowed = {pair for pair in pairs if pair[0] <= 30}
    front = sorted(p for p in allowed if sum(q[0] <= p[0] and q[1] <= p[1] for q in allowed) == 1)
    guesses = [guess(luts=luts, time_ms=time) for luts, time in pairs]
    for count in (2, 100):
        chosen = aims(limits={"luts": 30}).spread_front(guesses, count)
        expected = front if count > 2 else sorted({front[0], front[-1]})
        assert sorted(tuple(each.figures.values()) for each in chosen) == expected
