"""The released version, taken from git's history and built, for benchmarks to compare with."""

import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import child_seconds

COMMIT = "1714cc1"
ROOT = Path(__file__).parent.parent


class Released(NamedTuple):
    """A checkout with its kernel in place. Python imports it when it starts in `root`."""

    folder: tempfile.TemporaryDirectory[str]
    """It is deleted when the benchmarks end."""
    build_seconds: float

    @property
    def root(self) -> Path:
        """The top of the checkout."""
        return Path(self.folder.name)


def build_kernel(root: Path, target: Path) -> float:
    """Builds a checkout's kernel and all its dependencies in `target`. Returns the CPU time."""
    manifest = ["--locked", "--quiet", "--manifest-path", str(root / "kernel/Cargo.toml")]
    subprocess.run(["cargo", "fetch", *manifest], check=True)
    settings = {
        "CARGO_TARGET_DIR": str(target),
        "PYO3_BUILD_EXTENSION_MODULE": "1",
        "PYO3_PYTHON": sys.executable,
        "RUSTC_WRAPPER": "",  # A compiler cache would hide the work.
    }
    command = ["cargo", "build", "--release", "--jobs", "1", *manifest]
    return child_seconds(lambda: subprocess.run(command, check=True, env=os.environ | settings))


@cache
def released() -> Released:
    """Builds it at the first call. That needs `cargo`, and a clone with its history."""
    folder = tempfile.TemporaryDirectory()
    root = Path(folder.name)
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=root, check=True)
    seconds = build_kernel(root, root / "target")
    library = root / "target/release/libisosim_kernel.so"
    shutil.copy(library, root / "isosim/kernel/_native.abi3.so")
    return Released(folder, seconds)
