"""isosim as a user gets it: in a new environment, outside the checkout, with no display."""

import os
import re
import subprocess
import sys
import venv

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

# The set-up itself, which .ci/run and the fixture below carry out.
SET_UP = ("make demo", "make test", "pip install .", ". .venv/bin/activate")


def shell_with(requirement, folder):
    venv.create(folder / "venv", with_pip=True)
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["PATH"] = f"{folder}/venv/bin{os.pathsep}{environment['PATH']}"

    def shell(command):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    shell(f"pip install --quiet '{requirement}'")
    assert str(folder) in shell("python -c 'import isosim; print(isosim.__file__)'")
    return shell


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def test_every_command_of_the_readme_and_the_tutorial_runs_from_a_wheel(tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT]
    subprocess.run(build, check=True)
    shell = shell_with(next(tmp_path.glob("*.whl")), tmp_path)
    for page in ("README.md", "docs/tutorial.md"):
        commands = [one for one in blocks(page, "sh") if not one.startswith(SET_UP)]
        assert commands
        for command in commands:
            shell(command)
    (program,) = blocks("docs/tutorial.md", "python")
    (tmp_path / "tutorial.py").write_text(program)
    assert "slices" in shell("python tutorial.py")


def test_a_git_url_installs_a_working_tool(tmp_path):
    shell = shell_with(f"git+{ROOT.as_uri()}", tmp_path)
    shell("isosim init && isosim sweep isosim.yaml --out sweep")
    shell("isosim plot sweep --out front.pdf && isosim export sweep --out core")
    assert (tmp_path / "front.pdf").read_bytes().startswith(b"%PDF")
    assert "module isogeny_core" in (tmp_path / "core/rtl/isogeny_core.sv").read_text()
