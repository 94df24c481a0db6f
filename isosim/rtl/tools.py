"""Runs the targets of an export's Makefile."""

import shutil
import subprocess
from pathlib import Path

from isosim.errors import ToolError


def make(directory: Path, target: str, *programs: str) -> str:
    """What the target printed. `programs` are the ones that it needs."""
    for program in ("make", *programs):
        if shutil.which(program) is None:
            raise ToolError(f"{program} is not installed, or not on the PATH")
    done = subprocess.run(
        ["make", "--silent", target],
        cwd=directory,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        tail = "\n".join(done.stdout.splitlines()[-20:])
        raise ToolError(f"make {target} failed in {directory}:\n{tail}")
    return done.stdout
