"""Each example of docs/extending.md, run as its reader would, in a folder outside the package."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/extending.md").read_text("utf-8"), re.S)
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
    assert len(FILES[name].splitlines()) < 40
    assert not re.search(r"(from|import) isosim\.", FILES[name])


@pytest.mark.parametrize("command", COMMANDS)
def test_an_example_runs(shell, command):
    done = shell(f"{command} --json")
    assert done.returncode == 0, done.stderr
    printed = json.loads(done.stdout)
    assert printed["verified"] if command.startswith("isosim run") else printed


def test_the_example_workload_computes_the_power(shell):
    done = shell("isosim run --set workload=power:PowerKeys --input key=5 --json")
    power = (3 + 1j) ** 5
    expected = [hex(round(part) % (2**127 - 1)) for part in (power.real, power.imag)]
    assert json.loads(done.stdout)["outputs"]["power"] == expected


def test_the_example_workload_refuses_a_mistyped_input(shell):
    done = shell("isosim run --set workload=power:PowerKeys --input kye=5")
    assert done.returncode == 2
    assert "unknown input 'kye'; this workload takes key" in done.stderr


def test_export_refuses_the_example_multiplier(shell):
    done = shell("isosim export figures.yaml --out core")
    assert done.returncode == 2
    assert "Verilog" in done.stderr
