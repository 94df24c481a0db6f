"""The machine of docs/extending/machine.md, run as its reader would, outside the package."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import isosim
from tests.support import ROOT, TOY21, sets, sidh_cases

PAGE = (ROOT / "docs/extending/machine.md").read_text("utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S)
FILES = {text.split()[1]: text for language, text in BLOCKS if language != "sh"}
FIRST_RUN, SWEEP, EXPORT, EXPLORE = (
    line for language, text in BLOCKS if language == "sh" for line in text.splitlines()
)
MINE = {"machine": "mine:Keys", "prime": TOY21}


@pytest.fixture(autouse=True)
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


def edit(old, new):
    text = Path("mine.py").read_text("utf-8")
    assert text.count(old) == 1
    Path("mine.py").write_text(text.replace(old, new), "utf-8")


def shell(command):
    done = subprocess.run(
        [sys.executable, "-P", "-m", *shlex.split(command)],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


def test_it_has_rom_bits_and_keeps_a_limit_on_them():
    free = isosim.run(**MINE)
    limit = free.rom_bits * 3 // 4000
    small = isosim.run(**MINE, rom_limit_kbit=limit)
    assert (small.verified, small.rom_bits <= 1000 * limit, small.ram_bits) == (True, True, None)


def test_the_example_is_short_and_uses_the_public_names_alone():
    assert len(FILES["mine.py"].splitlines()) <= 150
    assert not re.search(r"(from|import) isosim\.", FILES["mine.py"])
    assert set(re.findall(r"isosim\.(\w+)", FILES["mine.py"])) <= set(isosim.__all__)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"scheduler": "list", "write_ports": 2, "latency": 1},
        {"preset": "optimized", "search_steps": 200, "interval": 3},
    ],
)
def test_it_exchanges_the_keys_of_an_independent_implementation(keys):
    for prime, inputs, outputs in sidh_cases("toy21"):
        result = isosim.run(machine="mine:Keys", prime=prime, inputs=inputs, **keys)
        assert (result.outputs, result.verified) == (outputs, True)


@pytest.mark.slow
def test_it_is_on_a_front_with_the_systolic_core_and_is_exported():
    shell(SWEEP)
    assert [row["status"] for row in rows("both/results.csv")] == ["ok"] * 6
    assert set(isosim.pareto("both")["machine"]) == {"systolic", "mine:Keys"}
    assert "mine:Keys" in Path("both/report.html").read_text("utf-8")
    shell(EXPORT)
    assert "machine: mine:Keys" in Path("image/design.yaml").read_text("utf-8")
    first_word = int(Path("image/rom/program.hex").read_text().split()[0], 16)
    assert f" 0 {first_word:#x}\n" in Path("image/listing.txt").read_text("utf-8")


@pytest.mark.parametrize("scheduler", ["greedy", "list", "search"])
@pytest.mark.parametrize(
    ("honest", "planted"),
    [
        ("latency = self.latency\n", "latency = self.latency - 1\n"),
        ("latency = self.latency\n", "latency = self.latency - 3\n"),
        ("interval=self.interval", "interval=1"),
        ('"write port", self.write_ports', '"write port", 2'),
    ],
)
def test_a_promise_that_the_engine_does_not_keep_is_caught_in_its_cycle(
    cli, honest, planted, scheduler
):
    edit(honest, planted)
    done = cli("run", *sets(**MINE, interval=2, scheduler=scheduler, search_steps=50))
    assert done.exit_code == 1
    assert re.search(r"\w at cycle \d+: ", done.stderr)


@pytest.mark.parametrize("scheduler", ["greedy", "list", "search"])
def test_one_shared_unit_that_is_not_pipelined_needs_no_lanes(scheduler):
    edit('unit, value = "multiplier"', 'unit, value = "adder"')
    edit("units=1, interval=self.interval", "1, 1")
    edit("write=latency, takes_lane=True", "write=latency")
    keys = {**MINE, "latency": 4, "interval": 4, "scheduler": scheduler, "search_steps": 50}
    with pytest.raises(isosim.HazardError, match="busy unit"):
        isosim.run(**keys)
    edit('(("write port", latency),)', '(*(("adder", n) for n in range(4)), ("write port", 4))')
    result = isosim.run(**keys)
    assert result.verified
    assert result.cycles > 4 * result.operations["mul"] + result.operations["add"]


def test_wrong_arithmetic_is_not_verified():
    job = {"workload": "chain", "prime": {"e2": 31}, "chain_length": 2}
    assert isosim.run(machine="mine:Keys", **job).verified
    edit('"multiplier", a * b', '"multiplier", a * b + 1')
    assert not isosim.run(machine="mine:Keys", **job).verified


@pytest.mark.slow
def test_the_optimized_preset_gains_and_gains_starts_from_the_defaults():
    first, *_, last = isosim.gains(**MINE, search_steps=200)
    assert first.cycles == isosim.run(**MINE).cycles
    assert last.cycles == isosim.run(**MINE, preset="optimized", search_steps=200).cycles
    assert last.cycles < first.cycles


@pytest.mark.slow
def test_it_is_explained_in_its_own_terms():
    explained = isosim.explain(**MINE, search_steps=100)
    assert set(explained.routine().bounds) == {"critical path", "multiplier", "adder", "write port"}
    assert all(routine.gap >= 0 for routine in explained.routines)
    busy = {use.unit: use.busy_cycles for use in explained.units}
    operations = explained.result.operations
    assert busy == {"adder": operations["add"], "multiplier": operations["mul"]}
    assert {("write_ports", 2), ("latency", 4)} <= {(c.key, c.value) for c in explained.changes}
    assert [(found.cycles, bool(found.reads)) for found in explained.key_dependence] == [
        (False, True)
    ] * 2


def test_a_key_cores_of_its_own_is_not_multiplied_again():
    class Inherited(isosim.CompilerKeys):
        def target(self, workload): ...
        def load(self, workload, image): ...

    class Own(Inherited):
        cores: int = isosim.integer_key(1, "All of them are in its structure", 1, 8)

    assert (Own(cores=4).copies, Inherited(cores=4).copies) == (1, 4)


def test_it_is_traced():
    isosim.run(**MINE, trace="step.json", window="base_ladder_step")
    events = json.loads(Path("step.json").read_text())["traceEvents"]
    assert len([event for event in events if event["name"] == "multiply"]) == 9


def test_the_result_says_which_engine_ran_if_it_is_another(cli):
    note = "This machine has no native engine, so its simpy engine ran."
    assert note in cli("run", *sets(**MINE)).stdout
    assert isosim.run(**MINE).notes.count(note) == 1
    assert note not in isosim.run(**MINE, engine="simpy").notes
    assert note not in isosim.run(prime=TOY21, radix_bits=8).notes


@pytest.mark.slow
def test_its_figures_are_given_or_unknown(cli):
    given = isosim.run(**MINE)
    assert (given.area.luts, given.clock_mhz, given.basis["luts"]) == (21 * 160, 120, "given")
    assert "rest on given figures" in cli("explain", *sets(**MINE, search_steps=10)).stdout
    edit("def structure(", "def unused(")
    unknown = isosim.run(**MINE)
    assert {*unknown.area, unknown.clock_mhz, unknown.time_ms} == {None}
    assert cli("run", *sets(**MINE)).exit_code == 0
    assert cli("explain", *sets(**MINE, search_steps=10)).exit_code == 0


def test_it_may_compute_on_montgomery_residues():
    edit("encode=encode", "encode=encode, montgomery_bits=24")
    with pytest.raises(isosim.CheckError, match="different secrets"):
        isosim.run(**MINE)
    edit('"multiplier", a * b', '"multiplier", a * b * pow(2, -24, self.modulus)')
    assert isosim.run(**MINE).verified


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("def target(", "def targets(", "abstract methods"),
        ("return isosim.Target(", "isosim.Target(", "Keys.target must return a Target, not None"),
        ("return Core(", "Core(", "load must return a Build, not None"),
        ("self.image = keys", "self.words = keys", "Core must keep the image"),
        ("return Engine(", "Engine(", "Core.engine must return an instance of a ReferenceEngine"),
        ("return isosim.Structure.", "isosim.Structure.", "Core.structure must return a Structure"),
        ("return [*words,", "[*words,", "encode must give a routine one or more words"),
        ("words.append(word)", "words.append(-word)", "each an integer from 0 up, and gave -"),
        ("latency),)", "latency))", "Datapath.multiply.holds must be a tuple of (resource, offs"),
        (
            "write=latency",
            "write=latency / 2",
            "multiply.write must be an integer from 1 up, not 4",
        ),
        ('("adder", 0)', '("adder", -1)', "the offset of 'adder' in Datapath.add must be"),
        ('("adder", 0)', '("adder", 0), ("adder", 0)', "holds more of 'adder' at offset 0"),
        ('("adder", 0)', '("write port", 0), ("write port", 0)', "holds more of 'write port'"),
        ('=(("write port", self', '=(("ports", self', "names 'ports', which no operation holds"),
        ("units=1", "units=0", "Lanes.units must be an integer from 1 up, not 0"),
        ("sequencer=SEQUENCER", "sequencer=1", "Target.sequencer must be a SequencerTiming"),
        ("= 512,", "= 40,", "not 40; a smaller queue_depth"),
        ("delay=12", "delay=2", "does not fit the 2-bit field delay (mine.py, line"),
        ("    def issue(", "    def routine(self, *_): pass\n\n    def issue(", "be a generator"),
        ("self.keys.write_ports:", "self.keys.ports:", "no attribute 'ports' (mine.py, line"),
    ],
)
def test_a_mistake_gets_a_message_that_names_it(cli, tmp_path, right, wrong, message):
    edit(right, wrong)
    done = cli("run", *sets(**MINE))
    assert done.exit_code != 0
    assert message in done.stderr.replace(f"{tmp_path}{os.sep}", "")


@pytest.mark.slow
def test_without_hash_cycles_sike_is_refused():
    edit("def hash_cycles(", "def unused(")
    with pytest.raises(isosim.InfeasibleError, match="no hash_cycles"):
        isosim.run(machine="mine:Keys", workload="sike", prime="p434")


@pytest.mark.slow
def test_the_pages_first_command_runs():
    assert json.loads(shell(f"{FIRST_RUN} --json"))["verified"]


@pytest.mark.slow
def test_it_passes_a_known_answer_file():
    answers = isosim.run(workload="sike", prime="p434").outputs
    lines = (f"{name} = {answers[name]}\n" for name in ("pk", "sk", "ct", "ss"))
    Path("a.rsp").write_text("count = 0\n" + "".join(lines))
    assert isosim.kat("a.rsp", overrides={"machine": "mine:Keys"}).passed == 1


def test_a_multiplier_that_is_still_busy_after_its_routine_is_refused_or_caught():
    slow = {**MINE, "latency": 1, "interval": 30}
    with pytest.raises(isosim.InfeasibleError, match="must not outlast its routine"):
        isosim.run(**slow)
    assert isosim.run(**slow | {"interval": 2}).verified
    edit("self.interval > self.latency + 1", "False")
    with pytest.raises(isosim.HazardError, match="busy unit"):
        isosim.run(**slow)


def test_a_hazard_names_its_routine_and_where_the_call_began():
    edit("latency = self.latency\n", "latency = self.latency - 1\n")
    with pytest.raises(isosim.HazardError) as raised:
        isosim.run(**MINE)
    found = re.search(
        r"\(in the routine [a-z]\S+, which began at cycle (\d+)\)$", str(raised.value)
    )
    assert 0 < int(found[1]) < raised.value.cycle


def test_an_engine_that_never_reduces_is_stopped():
    edit("value % self.modulus", "value")
    with pytest.raises(isosim.HazardError, match=r"overflow at cycle \d+: .* reduce it modulo p"):
        isosim.run(**MINE)


@pytest.mark.slow
def test_explore_searches_what_the_machine_offers():
    leaders = json.loads(shell(f"{EXPLORE} --set workload=chain --json"))["leaders"]
    keys = {title: leader["keys"] for leader in leaders for title in leader["titles"]}
    # Its clock stops rising at 14 stages, and its second port only costs area at 4.
    assert keys["fastest"]["latency"] == 14
    assert (keys["smallest"]["latency"], keys["smallest"]["write_ports"]) == (4, 1)
