"""isosim as a user gets it: in a new environment, outside the checkout, with no display."""

import fcntl
import json
import os
import re
import subprocess
import sys
import venv
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from tests.optional import PROJECT, needs_ortools
from tests.support import ROOT

# The set-up itself, which .ci/run and the fixture below carry out.
SET_UP = ("make demo", "make test", "pip install .", ". .venv/bin/activate")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory, worker_id):
    """Built once in a run, even if the tests that need it go to different workers."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    folder = shared / "wheel"
    with (shared / "wheel.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not any(folder.glob("*.whl")):
            pip = [sys.executable, "-m", "pip"]
            subprocess.run([*pip, "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def shell_after(install, folder):
    """A shell in a new environment, into which the command `install` has put isosim."""
    venv.create(folder / "venv", with_pip=True)
    # The installers compile no module, so Python must keep the bytecode of those that it imports.
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["PATH"] = f"{folder}/venv/bin{os.pathsep}{environment['PATH']}"

    def shell(command):
        done = subprocess.run(
            ["bash", "-ec", command], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return done.stdout

    shell(install)
    assert str(folder) in shell("python -c 'import isosim; print(isosim.__file__)'")
    return shell


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


@pytest.mark.slow
def test_every_command_of_the_readme_and_the_tutorial_runs_from_a_wheel(wheel, tmp_path):
    shell = shell_after(f"pip install --quiet --no-compile '{wheel}[route]'", tmp_path)
    for page in ("README.md", "docs/tutorial.md"):
        commands = [block for block in blocks(page, "sh") if not block.startswith(SET_UP)]
        assert commands
        for command in commands:
            shell(command)
    (program,) = blocks("docs/tutorial.md", "python")
    (tmp_path / "tutorial.py").write_text(program)
    assert "slices" in shell("python tutorial.py")


@pytest.mark.slow
@needs_ortools
def test_the_lowest_versions_of_the_dependencies_work(wheel, tmp_path):
    extras = [listed for name, listed in PROJECT["optional-dependencies"].items() if name != "dev"]
    requirements = [*PROJECT["dependencies"], *chain.from_iterable(extras)]
    (tmp_path / "lowest.txt").write_text("\n".join(requirements))
    # The wheel's dependencies would count as indirect, so they are listed beside it.
    options = "--python venv/bin/python --resolution lowest-direct --only-binary :all:"
    install = f"uv pip install {options} -r lowest.txt '{wheel}'"
    shell = shell_after(install, tmp_path)
    shell(f"python -P '{ROOT}/tests/every_dependency.py'")

    # A later Python has no wheels for some of these versions, and gets the lowest that it has.
    if PROJECT["requires-python"] == f">={sys.version_info.major}.{sys.version_info.minor}":
        packages = json.loads(shell("pip list --format json"))
        installed = {canonicalize_name(package["name"]): package["version"] for package in packages}
        for requirement in map(Requirement, requirements):
            (lowest,) = (bound.version for bound in requirement.specifier if bound.operator == ">=")
            version = installed[canonicalize_name(requirement.name)]
            assert version in SpecifierSet(f"=={lowest}.*"), f"{requirement} gave {version}"


@pytest.mark.long
def test_a_git_url_installs_a_working_tool(tmp_path):
    shell = shell_after(f"pip install --quiet 'git+{ROOT.as_uri()}'", tmp_path)
    shell("isosim init && isosim sweep isosim.yaml --out sweep")
    shell("isosim plot sweep --out front.pdf && isosim export sweep --out core")
    assert (tmp_path / "front.pdf").read_bytes().startswith(b"%PDF")
    assert "module isogeny_core" in (tmp_path / "core/rtl/isogeny_core.sv").read_text()
