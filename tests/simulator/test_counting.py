"""The events that energy is priced on, against what the SimPy engine's units report."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from isosim.design.point import resolve
from isosim.experiments.evaluation.energy import routine_uses
from isosim.experiments.evaluation.evaluating import evaluate
from isosim.machines.systolic.model import events
from isosim.machines.systolic.units.unit import BUSY, STARTS
from isosim.models.technologies.energy import WORDS, cost
from isosim.simulator.observer import Observer
from isosim.simulator.reference import Selector
from tests.machines.systolic.random_designs import random_design, random_folding_design
from tests.support import TOY21, seeds


def watched(keys):
    """A build, and each routine that its run calls, with the activity of one call in SimPy."""
    _, build, (execution,), result = evaluate(resolve(keys))
    observer = Observer(build.engine("simpy"))
    uses = routine_uses([execution.host], result.phases)
    return build, [(use, observer.activity(use.entry, Selector(0, 0))) for use in uses]


def check_systolic(build, routines):
    machine, parts = build.machine, build.image.parts
    for use, activity in routines:
        counted = build.events([use])
        assert cost(events.reads(machine), counted) == use.calls * len(activity.reads) / parts
        assert cost(events.writes(machine), counted) == use.calls * len(activity.writes) / parts
        starts = Counter()
        for connection in machine.wiring.connections:
            unit, own = connection.unit, events.meanings(machine, connection)
            starts[unit.name] += cost(own[STARTS], counted)
            if not unit.is_adder:
                held = {
                    (busy.lane // unit.timing.phases, cycle)
                    for busy in activity.busy
                    for cycle in range(busy.start, busy.start + busy.cycles)
                    if busy.unit == unit.name
                }
                assert cost(own[BUSY], counted) == use.calls * len(held)
        work = (busy for busy in activity.busy if "RAM" not in busy.unit)
        # The second adder of a pair reduces unasked.
        reported = Counter(busy.unit.split()[-1] for busy in work if busy.action != "reduce")
        assert +starts == {name: use.calls * count for name, count in reported.items()}


@pytest.mark.parametrize("seed", seeds(6, 30, 200))
@pytest.mark.parametrize("draw", [random_design, random_folding_design])
def test_the_systolic_cores_events_are_what_its_ports_and_units_do(draw, seed):
    check_systolic(*watched(draw(seed)))


def test_a_planted_write_is_noticed():
    build, routines = watched({"prime": TOY21})
    program, entry = list(build.image.program), routines[0][0].entry
    program[entry] |= build.machine.instruction.pack(write_1=1)
    with pytest.raises(AssertionError):
        check_systolic(replace(build, image=replace(build.image, program=tuple(program))), routines)


def test_a_stall_is_one_word_however_long_it_lasts():
    build, routines = watched({"prime": TOY21})
    entries = sorted({*build.image.routines.values(), len(build.image.program)})
    lengths = {entry: after - entry for entry, after in pairwise(entries)}
    uses = [use for use, _ in routines]
    fetched = build.events(uses)[WORDS]
    assert fetched == sum(use.calls * lengths[use.entry] for use in uses)
    assert fetched < sum(use.calls * use.cycles for use in uses)


def test_fourqs_events_are_what_its_units_do():
    build, routines = watched({"machine": "fourq", "workload": "fourq", "method": "ladder"})
    for use, activity in routines:
        counted = build.events([use._replace(calls=1)])
        passes = sum(busy.unit == "adder" for busy in activity.busy)
        assert (
            2 * counted["reads"],
            counted["writes"],
            counted["passes"],
            counted["partials"],
        ) == (
            *(len(activity.reads), len(activity.writes)),
            *(passes, 4 * use.products),
        )


def test_carmelas_events_are_what_its_lanes_do():
    build, routines = watched({"machine": "carmela", "workload": "sidh", "prime": TOY21})
    passes = {"multiply": 4, "square": 4, "add": 1, "subtract": 1, "reduce": 3}  # On one word
    done = sum(
        use.calls * passes.get(busy.action, 0) for use, seen in routines for busy in seen.busy
    )
    assert build.events([use for use, _ in routines])["passes"] == pytest.approx(done, rel=0.01)
