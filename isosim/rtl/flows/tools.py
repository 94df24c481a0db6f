"""Runs outside programs, and the targets of an export's Makefile."""

import shutil
import subprocess
from pathlib import Path

from isosim.errors import ToolError


def require(*programs: str) -> None:
    for program in programs:
        if shutil.which(program) is None:
            raise ToolError(f"{program} is not installed, or not on the PATH")


def call(command: list[str], directory: Path) -> str:
    """What the command printed."""
    require(command[0])
    done = subprocess.run(
        command,
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        tail = "\n".join(done.stdout.splitlines()[-20:])
        raise ToolError(f"{' '.join(command[:3])} failed in {directory}:\n{tail}")
    return done.stdout


def make(directory: Path, target: str, *programs: str) -> str:
    """What the target printed. `programs` are the ones that it needs."""
    require(*programs)
    return call(["make", "--silent", target], directory)
