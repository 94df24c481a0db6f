"""Each example of the pages on plug-ins, run as its reader would, outside the package."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

import isosim
from isosim.algorithms.curves.velu import AffineCurve
from isosim.algorithms.number import Number
from isosim.errors import ToolError
from isosim.rtl.flows.tools import make
from tests.support import ROOT
from tests.velu_walk import velu_walk

TESTED_ELSEWHERE = {"unit.md", "machine.md"}  # In test_own_unit.py and test_own_machine.py.
PAGES = "".join(
    page.read_text("utf-8")
    for page in (ROOT / "docs/extending.md", *sorted(ROOT.glob("docs/extending/*.md")))
    if page.name not in TESTED_ELSEWHERE
)
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGES, re.S)
FILES = {text.split()[1]: text for language, text in BLOCKS if language != "sh"}
COMMANDS = [text.strip() for language, text in BLOCKS if language == "sh"]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("reader"), tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        (folder / name).write_text(text, "utf-8")
    install(tomllib.loads(FILES["pyproject.toml"])["project"], site)

    def run(command):
        return subprocess.run(
            [sys.executable, "-P", "-m", *shlex.split(command)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, site)))},
            capture_output=True,
            text=True,
        )

    return run


def install(project, site):
    """Writes the metadata that an installer would."""
    folder = site / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    ((group, points),) = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (folder / "entry_points.txt").write_text("\n".join(lines))


@pytest.mark.parametrize("name", FILES)
def test_an_example_is_short_and_uses_the_public_api_alone(name):
    assert len(FILES[name].splitlines()) < (80 if name == "descent.py" else 40)
    assert not re.search(r"(from|import) isosim\.", FILES[name])


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_an_example_runs(shell, command):
    if command.startswith("isosim cosim"):  # Another worker may have run the command before it.
        shell(COMMANDS[COMMANDS.index(command) - 1])
    done = shell(f"{command} --json")
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert printed["verified"] if command.startswith("isosim run") else printed


def test_the_example_workload_computes_the_power(shell):
    done = shell("isosim run --set workload=power:PowerKeys --input key=5 --json")
    power = (3 + 1j) ** 5
    expected = [hex(round(part) % (2**127 - 1)) for part in (power.real, power.imag)]
    assert json.loads(done.stdout)["outputs"]["power"] == expected


def test_the_example_turn_takes_no_product_and_waits_for_the_first_square(tmp_path):
    def run(source):
        (tmp_path / "turning.py").write_text(source)
        return isosim.run({"folder": str(tmp_path)}, workload="turning:TurnKeys", multipliers=4)

    held, free = run(FILES["turning.py"]), run(FILES["turning.py"].replace(".after(square)", ""))
    value = ((3 + 2j) * (1 + 1j)) ** 2
    expected = [hex(round(part) % (2**127 - 1)) for part in (value.real, value.imag)]
    assert held.outputs["x"] == free.outputs["x"] == expected
    assert [use.products for use in held.routines if use.routine == "turn"] == [4]  # Two a square.
    assert held.cycles > free.cycles


def test_the_example_walk_reaches_the_curve_that_velu_gives(shell):
    done = shell("isosim run --set workload=descent:DescentKeys --input u=9 --json")
    p, outputs = 2**61 - 1, json.loads(done.stdout)["outputs"]
    (u, _), a = ([int(part, 0) for part in outputs[name]] for name in ("u", "a"))
    start, reached = AffineCurve.montgomery((6, 0), p), AffineCurve.montgomery(a, p)
    kernel = start.lift(Number.of((u, 1), p))
    assert velu_walk(start, kernel, 2, 61).j_invariant == reached.j_invariant


def test_the_example_workload_refuses_a_mistyped_input(shell):
    done = shell("isosim run --set workload=power:PowerKeys --input kye=5")
    assert done.returncode == 2
    assert "unknown input 'kye'; this workload takes key" in done.stderr


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "own.yaml",
            "latency: 3",
            "latency: 4",
            "wrong latency: it takes 3 cycles, and its figures say 4",
        ),
        (
            "own.yaml",
            "latency: 3",
            "latency: 2",
            "wrong latency: it takes 3 cycles, and its figures say 2",
        ),
        ("three_steps.sv", "* Inverse;", "* ~Inverse;", "three_steps gives a wrong product"),
        ("three_steps.sv", "if (busy_q[1]) ", "", "it must hold it until the next one"),
        (
            "three_steps.sv",
            "{busy_q[0], start_i}",
            "{busy_q[0], start_i && !busy_q[0]}",
            "wrong interval",
        ),
    ],
)
def test_a_fault_in_the_example_verilog_gets_its_name(tmp_path, name, old, new, message):
    for file in ("own.yaml", "three_steps.sv"):
        text = FILES[file]
        (tmp_path / file).write_text(text.replace(old, new) if file == name else text, "utf-8")
    isosim.export(tmp_path / "own.yaml", out=tmp_path / "own")
    with pytest.raises(ToolError, match=message):
        make(tmp_path / "own", "icarus")


def test_export_refuses_the_example_multiplier(shell):
    done = shell("isosim export figures.yaml --out core")
    assert done.returncode == 2
    assert "Verilog" in done.stderr
