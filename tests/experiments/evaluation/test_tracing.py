import json
from collections import Counter
from itertools import pairwise

import pytest
from vcd.reader import TokenKind, tokenize

import isosim
from isosim.experiments.evaluation import tracing
from tests.support import TOY21, sets

SMALL = {"prime": TOY21, "radix_bits": 8, "multipliers": 4}
WHOLE = (0, 10**9)


def perfetto(path, window, **keys):
    result = isosim.run(trace=path / "trace.json", window=window, **SMALL, **keys)
    events = json.loads((path / "trace.json").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
    tracks = {name: [] for name in names.values()}
    for event in (event for event in events if event["ph"] != "M"):
        tracks[names[event["tid"]]].append(event)
    return result, tracks


def vcd(path):
    """Each variable's values by time."""
    names, changes, now = {}, {}, 0
    with path.open("rb") as file:
        for kind, _, data in tokenize(file):
            if kind is TokenKind.VAR:
                names[data.id_code] = data.reference
            elif kind is TokenKind.CHANGE_TIME:
                now = data
            elif kind in (TokenKind.CHANGE_VECTOR, TokenKind.CHANGE_STRING):
                changes.setdefault(names[data.id_code], {})[now] = data.value
    return changes


def test_a_whole_trace_holds_what_the_native_engine_counted(tmp_path):
    result, tracks = perfetto(tmp_path, WHOLE)
    assert {event["name"]: event["dur"] for event in tracks["task"]} == result.phases
    calls = Counter()
    for profile in result.routines:
        calls[profile.routine] += profile.calls
    assert Counter(event["name"] for event in tracks["routine"]) == calls
    lanes = [tracks[f"multiplier {lane}"] for lane in range(4)]
    assert sum(map(len, lanes)) == result.operations["mul"]
    for lane in lanes:
        assert all(one["ts"] + one["dur"] <= then["ts"] for one, then in pairwise(lane))


def test_each_write_falls_in_a_cycle_in_which_a_port_writes(tmp_path):
    _, tracks = perfetto(tmp_path, (100, 3000))
    ports = [event for name in tracks if "port" in name for event in tracks[name]]
    writing = sorted(event["ts"] for event in ports if event["name"] == "write")
    assert writing == sorted(event["ts"] for event in tracks["register writes"]) != []


@pytest.mark.slow
def test_a_window_is_a_slice_of_the_whole_on_either_engine(tmp_path):
    result, whole = perfetto(tmp_path, WHOLE)
    middle = result.cycles // 2
    window = middle - 900, middle + 900
    expected = [one["args"] for one in whole["register writes"] if one["ts"] in range(*window)]
    for engine in ("native", "simpy"):
        _, part = perfetto(tmp_path, window, engine=engine)
        assert [one["args"] for one in part["register writes"]] == expected
        assert sum(event["dur"] for event in part["task"]) == 1800


def test_a_vcd_opens_on_the_earlier_values_and_ends_on_the_output(tmp_path):
    result, whole = perfetto(tmp_path, WHOLE)
    start = result.cycles - 300
    isosim.run(trace=tmp_path / "end.vcd", window=(start, result.cycles), **SMALL)
    changes = vcd(tmp_path / "end.vcd")
    (real,) = (values for name, values in changes.items() if name.endswith("_j_re"))
    earlier = [one for one in whole["register writes"] if one["name"] == "j.re"]
    assert real[start] == int(
        [one for one in earlier if one["ts"] <= start][-1]["args"]["value"], 16
    )
    assert hex(real[max(real)] % (2**8 * 3**6 * 7 - 1)) == result.outputs["shared_j"][0]
    assert "from_montgomery" in "".join(changes["routine"].values())


def test_a_routines_name_is_the_window_of_its_first_call(cli, tmp_path):
    assert cli("run", *sets(**SMALL), "--trace", "one.vcd", "--window", "GET_3").exit_code == 0
    assert list(vcd(tmp_path / "one.vcd")["routine"].values()) == ["get_3", "idle"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--trace", "t.txt"], "ends in .json"),
        (["--window", "0:5"], "give --trace"),
        (["--trace", "t.vcd", "--window", "9:9"], "none of this run's cycles"),
        (["--trace", "t.vcd", "--window", "9000000:9000001"], "none of this run's cycles"),
        (["--trace", "t.vcd", "--window", "1-5"], "give START:END, or one of "),
        (["--trace", "absent/t.vcd"], "absent/t.vcd"),
    ],
)
def test_a_bad_trace_option_is_refused(cli, tmp_path, words, message):
    result = cli("run", *sets(**SMALL), *words)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_window_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tracing, "MAX_EVENTS", 1000)
    with pytest.raises(isosim.InputError, match="the limit is 1,000; try about"):
        perfetto(tmp_path, WHOLE)
