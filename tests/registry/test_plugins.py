import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from operator import methodcaller

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.config.loading import load_config
from isosim.registry.fingerprints import content_digest
from isosim.registry.plugins import LOADER
from isosim.strategies.traversal import STRATEGIES
from tests.support import ROOT, TOY21, sets

SMALL = {"prime": TOY21, "radix_bits": 8}
STRATEGY = """
from isosim import unfold
def choose(problem):
    return unfold(problem.length, lambda size, queued: max(1, size // {parts}))
"""


@pytest.fixture(autouse=True)
def no_registrations(monkeypatch):
    monkeypatch.setattr(STRATEGIES, "_registered", {})
    LOADER.start(ROOT)


def study(folder, source=None, strategy="mine:choose", **modules):
    folder.mkdir(exist_ok=True)
    for name, text in {"mine": source or STRATEGY.format(parts=2), **modules}.items():
        (folder / f"{name}.py").write_text(text)
    config = folder / "study.yaml"
    config.write_text(f"design:\n  prime: {TOY21}\n  radix_bits: 8\n  strategy: {strategy}\n")
    return config


def fingerprint(config):
    return load_config(config).design().fingerprint


def splitting(parts):
    return lambda problem: isosim.unfold(problem.length, lambda size, _: max(1, size // parts))


def command(folder, *words):
    path = os.pathsep.join(map(str, (ROOT, folder)))
    return subprocess.run(
        [sys.executable, "-m", "isosim", *words],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )


def install(folder, package, name):
    metadata = folder / f"{package}-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[isosim.strategy]\n{name} = {package}:choose\n")
    (folder / f"{package}.py").write_text(STRATEGY.format(parts=99))


def test_an_object_a_module_and_a_registered_name_give_one_result(tmp_path):
    isosim.register("strategy", "Thirds", splitting(3))
    results = [
        isosim.run(strategy=splitting(3), **SMALL),
        isosim.run(study(tmp_path, STRATEGY.format(parts=3))),
        isosim.run(strategy="THIRDS", **SMALL),
    ]
    assert len({result.cycles for result in results}) == 1
    assert results[0].cycles != isosim.run(strategy=splitting(2), **SMALL).cycles
    assert [result.design["strategy"] for result in results[1:]] == ["mine:choose", "thirds"]


def test_an_entry_point_is_found_and_one_with_a_taken_name_is_refused(tmp_path):
    install(tmp_path, "first", "Spine")
    install(tmp_path, "second", "balanced")
    found = command(tmp_path, "run", *sets(strategy="spine", **SMALL))
    assert f"{isosim.run(strategy=splitting(99), **SMALL).cycles:,}" in found.stdout
    refused = command(tmp_path, "run", *sets(strategy="balanced", **SMALL))
    assert refused.returncode == 2
    assert "a built-in and the entry point second:choose" in refused.stderr


def test_a_name_is_registered_once_and_a_built_in_is_never_replaced():
    isosim.register("strategy", "mine", splitting(2))
    before = resolve({"strategy": "mine"}).fingerprint
    with pytest.raises(isosim.InputError, match="taken by a registered plug-in"):
        isosim.register("strategy", "MINE", splitting(3))
    with pytest.raises(isosim.InputError, match="taken by a built-in"):
        isosim.register("strategy", "ratio", splitting(3), replace=True)
    with pytest.raises(isosim.InputError, match="choose formulas, "):
        isosim.register("formula", "mine", splitting(3))
    isosim.register("strategy", "mine", splitting(3), replace=True)
    assert resolve({"strategy": "mine"}).fingerprint != before


def test_an_edit_of_the_same_size_and_time_changes_the_fingerprint_and_the_result(tmp_path):
    config = study(tmp_path)
    stamp, before, cycles = (tmp_path / "mine.py").stat(), fingerprint(config), isosim.run(config)
    assert fingerprint(config) == before
    study(tmp_path, STRATEGY.format(parts=9))
    os.utime(tmp_path / "mine.py", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert fingerprint(config) != before
    assert isosim.run(config).cycles != cycles.cycles


def test_the_fingerprint_covers_imported_neighbours_and_no_others(tmp_path):
    source = "def choose(problem):\n    import helper\n    return helper.choose(problem)\n"
    config = study(tmp_path, source, helper=STRATEGY.format(parts=2), other="")
    before = fingerprint(config)
    assert isosim.run(config).verified
    study(tmp_path, source, other="edited = True")
    assert fingerprint(config) == before
    study(tmp_path, source, helper=STRATEGY.format(parts=3))
    assert fingerprint(config) != before


def test_modules_of_one_name_in_two_folders_stay_apart(tmp_path):
    configs = [study(tmp_path / str(n), STRATEGY.format(parts=n)) for n in (2, 9)]
    expected = [isosim.run(strategy=splitting(n), **SMALL).cycles for n in (2, 9)]
    assert [isosim.run(config).cycles for config in configs * 2] == expected * 2


def test_a_cell_that_is_run_again_keeps_its_fingerprint_until_its_helper_changes():
    def cell(parts):
        names = {"__name__": "__main__"}
        exec(f"def split(n, _): return n // {parts} or 1", names)
        exec("import isosim\ndef choose(p): return isosim.unfold(p.length, split)", names)
        return resolve({"strategy": names["choose"]}).fingerprint

    assert cell(2) == cell(2) != cell(3)


def test_designs_with_plug_ins_reach_a_fresh_process(tmp_path):
    designs = load_config(study(tmp_path)).design(), resolve({"strategy": splitting(3)})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        opened = pool.map(methodcaller("open"), [design.pack() for design in designs])
        assert [one.as_dict() for one in opened] == [one.as_dict() for one in designs]


def test_a_worker_refuses_a_module_that_was_edited_on_the_way(tmp_path):
    parcel = load_config(study(tmp_path)).design().pack()
    study(tmp_path, STRATEGY.format(parts=3))
    LOADER.start(ROOT)
    with pytest.raises(isosim.IsosimError, match="has changed"):
        parcel.open()


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("choose = 3", "mine:choose", "mine:choose is of type int; expected a function"),
        ("x = 1", "mine:choose", "the module mine has no choose"),
        ("x = 1", "yours:choose", "there is no module yours"),
        ("x = 1", "mine.py:choose", "leave out .py"),
        ("x = 1", "../mine:choose", "expected module:object"),
        ("\nimport absent", "mine:choose", "No module named 'absent'"),
        ("\n1 / 0", "mine:choose", "mine.py, line 2"),
        ("def choose(:", "mine:choose", "SyntaxError"),
        ("raise SystemExit(0)", "mine:choose", "mine fails to import"),
        ("x = 1", "json:choose", "has the name of another module"),
    ],
)
def test_a_plug_in_that_cannot_be_loaded_is_bad_input(cli, tmp_path, source, name, message):
    result = cli("run", study(tmp_path / "study", source, name, json=""))
    assert result.exit_code == 2
    assert "study.yaml, line 4: strategy: " in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("formulas", splitting(2), "expected an instance of FormulaSet"),
        ("workload", isosim.WorkloadKeys, "expected a subclass of WorkloadKeys"),
        ("scheduler", object(), "expected a function"),
        ("strategy", "choose@0123abcd", "a Python object of another process"),
    ],
)
def test_an_object_of_the_wrong_kind_is_refused(key, value, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.run(**{key: value})


@pytest.mark.parametrize("error", ["KeyError", "SystemExit"])
def test_an_exception_in_a_plug_in_is_reported_with_its_line(cli, tmp_path, error):
    result = cli("run", study(tmp_path, f"def choose(problem):\n    raise {error}(0)\n"))
    assert result.exit_code == 1
    assert f"with the plug-in mine:choose: {error}: 0" in result.stderr
    assert "mine.py, line 2" in result.stderr


def test_a_formula_is_timed_afresh_when_only_its_helper_is_redefined():
    sike = isosim.lookup("formulas", "sike")
    helpers = {"scale": lambda point: point}

    def multiply(point, curve):
        return helpers["scale"](sike.three.multiply(point, curve))

    mine = replace(sike, three=replace(sike.three, multiply=multiply))
    before = isosim.run(formulas=mine, **SMALL)
    helpers["scale"] = lambda point: isosim.Point(point.x * point.z, point.z * point.z)
    assert isosim.run(formulas=mine, **SMALL).operations["mul"] > before.operations["mul"]


def test_the_fingerprint_covers_an_attribute_of_a_function():
    def choose(problem):
        return splitting(choose.parts)(problem)

    def fingerprint_with(parts):
        choose.parts = parts
        return load_config(None, {"strategy": choose}).design().fingerprint

    assert fingerprint_with(2) == fingerprint_with(2) != fingerprint_with(3)


CELL = """
import functools, threading, isosim
NAMES, TABLE, LOCK = {"a", "b", "c", "d"}, {"parts": [2]}, threading.Lock()
@functools.cache
def cached(): return 3
class Helper:
    def __call__(self, default=4): return [TABLE for _ in NAMES], LOCK, cached(), self.size
    @property
    def size(self): return 5
    @staticmethod
    def static(): return 6
class Keys(isosim.WorkloadKeys):
    bits: int = 64
    def workload(self): return functools.partial(Helper(), 7), Keys
"""


def digest_of_cell(text):
    names = {"__name__": "__main__"}
    exec(text, names)
    return content_digest(names["Keys"])


@pytest.mark.parametrize("old", ['"d"', "[2]", "n 3", "=4", "n 5", "n 6", " 7"])
def test_the_fingerprint_sees_each_thing_that_a_class_refers_to(old):
    edited = CELL.replace(old, old[:-1] + "9" + old[-1])
    assert digest_of_cell(CELL) == digest_of_cell("\n\n" + CELL) != digest_of_cell(edited)


def test_a_fingerprint_is_the_same_in_every_process(tmp_path):
    (tmp_path / "cell.py").write_text(CELL)
    script = (
        "import cell, isosim; from isosim.registry.fingerprints import content_digest; "
        "print(content_digest([cell.Keys, isosim.lookup('formulas', 'sike')]))"
    )
    # The first process compiles the module, and the second loads its cached bytecode.
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script],
            env=os.environ
            | {"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}", "PYTHONHASHSEED": seed},
        )
        for seed in "12"
    }
    assert len(printed) == 1


def test_a_scheduler_can_retime_its_problem_and_change_the_tables_that_it_is_given():
    def retimed_list(problem):
        problem.timings[0][0].clear()
        return problem.retimed(problem.timings, problem.capacities, problem.lanes).critical_path()

    listed = isosim.run(scheduler="list", **SMALL)
    assert isosim.run(scheduler=retimed_list, **SMALL).cycles == listed.cycles


@pytest.mark.parametrize("words", ["run", "sweep --out swept --jobs 2"])
def test_what_a_plug_in_prints_is_neither_lost_nor_in_the_json(tmp_path, words):
    talking = STRATEGY.format(parts=2).replace("    return", "    print('walking')\n    return")
    command, *options = words.split()
    program = [sys.executable, "-c", "from isosim.cli import main; main()"]
    done = subprocess.run(
        [*program, command, study(tmp_path, talking), *options, "--json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONUNBUFFERED": ""},
        capture_output=True,
        text=True,
        check=True,
    )
    assert json.loads(done.stdout)
    assert "walking\n" in done.stderr
