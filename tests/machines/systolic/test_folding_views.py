"""What a user sees of a folding core: its listing, its trace, and `explain`."""

import json
from collections import Counter
from itertools import pairwise

import pytest

import isosim
from isosim.design.point import resolve
from tests.support import FOLDING_CORES, TOY21


def design(core):
    return {"prime": TOY21, **FOLDING_CORES[core]}


@pytest.mark.parametrize("core", FOLDING_CORES)
def test_explain_bounds_each_routine_by_no_less_than_its_units_work(core):
    found = isosim.explain(**design(core), changes=False)
    for routine in found.routines:
        assert max(routine.bounds.values()) <= routine.bound <= routine.cycles
        assert bool(routine.products) == bool(routine.products_in_series)
        for use in routine.units:
            assert use.most_at_once == 1
            if use.unit == "multiplier":
                assert use.busy_cycles <= routine.bounds["multiplier"]
                passes = use.busy_cycles // FOLDING_CORES[core].get("multiplier_interval", 1)
                assert (
                    passes <= routine.products <= passes * FOLDING_CORES[core].get("pipelines", 1)
                )
    assert {"adder", "multiplier"} <= {use.unit for use in found.units}


def test_a_listing_names_whole_words_and_each_opcode():
    lines = resolve(design("paired")).build().listing().splitlines()
    actions = {action for line in lines if " cycle " in line for action in line[21:].split("; ")}
    assert {"multiply", "square", "add", "add 2", "subtract 2p"} <= actions
    assert any(action.startswith("read ladder.low.x, ") for action in actions)
    assert not any(".re" in action for action in actions)


def test_a_trace_shows_both_halves_of_each_word_that_a_port_writes(tmp_path):
    isosim.run(**design("paired"), trace=tmp_path / "trace.json", window=(0, 2000))
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    writes = [event for event in events if event["ph"] == "i"]
    for real, imaginary in zip(writes[::2], writes[1::2], strict=True):
        assert imaginary["name"] == real["name"].removesuffix(".re") + ".im"
        assert imaginary["args"]["register"] == real["args"]["register"] + 1
    by_ports = Counter(event["ts"] for event in events if event["name"] == "write")
    assert by_ports == Counter(event["ts"] for event in writes[::2]) != Counter()
    passes = [event for event in events if event["name"] in ("multiply", "square", "scale")]
    passes.sort(key=lambda event: event["ts"])
    assert all(one["ts"] + one["dur"] <= then["ts"] for one, then in pairwise(passes))
    assert {(event["name"], event["dur"]) for event in passes} >= {("multiply", 2), ("square", 1)}
