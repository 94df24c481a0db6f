"""Runs the kernel's Rust tests of batching, which need no particular processor."""

import re
import subprocess
import tomllib

from tests.support import ROOT

KERNEL = ROOT / "kernel"


def test_the_rust_tests_of_batching_pass(tmp_path):
    # Cargo would first build PyO3 and the whole kernel, which these tests do not use.
    edition = tomllib.loads((KERNEL / "Cargo.toml").read_text("utf-8"))["package"]["edition"]
    source, program = KERNEL / "tests/batching.rs", tmp_path / "batching"
    subprocess.run(["rustc", "--edition", edition, "--test", source, "-o", program], check=True)
    done = subprocess.run([program], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    (passed,) = re.findall(r"(\d+) passed", done.stdout)
    assert int(passed) == source.read_text("utf-8").count("#[test]") > 0
