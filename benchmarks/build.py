"""The kernel's build from nothing, with all its dependencies."""

import os
import subprocess
import sys
import tempfile

from benchmarks.measuring import ROOT, child_seconds, report


def main() -> None:
    """Prints the CPU time of the build. It needs `cargo`."""
    manifest = ["--locked", "--quiet", "--manifest-path", str(ROOT / "kernel/Cargo.toml")]
    subprocess.run(["cargo", "fetch", *manifest], check=True)
    command = ["cargo", "build", "--release", "--jobs", "1", *manifest]
    with tempfile.TemporaryDirectory() as target:
        environment = os.environ | {
            "CARGO_TARGET_DIR": target,
            "PYO3_BUILD_EXTENSION_MODULE": "1",
            "PYO3_PYTHON": sys.executable,
            "RUSTC_WRAPPER": "",  # A compiler cache would hide the work.
        }
        seconds = child_seconds(lambda: subprocess.run(command, check=True, env=environment))
    report("the build, on one core", seconds, "s")
