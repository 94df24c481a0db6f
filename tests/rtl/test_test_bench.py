"""The export's test bench, run without isosim, notices every wrong register write."""

import subprocess

import pytest

from isosim.rtl.host import writes_digest
from isosim.simulator.engine import Write
from tests.rtl.changed_roms import try_100_changes


@pytest.mark.slow
def test_of_100_changed_bits_only_those_that_change_no_write_pass(export):
    verdicts = try_100_changes(export)
    assert verdicts.passed
    assert verdicts.caught_by_digest


@pytest.mark.parametrize(
    "changed",
    [
        [Write(1, 2, 3), Write(5, 5, 6)],
        [Write(1, 2, 3), Write(4, 6, 6)],
        [Write(1, 2, 3), Write(4, 5, 6 + 2**700)],
        [Write(1, 2, 3), Write(4, 5, 6 + 2**61 - 1)],
        [Write(1, 2, 6), Write(4, 5, 3)],
        [Write(4, 5, 6)],
    ],
    ids=["cycle", "register", "high bit", "unreduced", "exchanged", "missing"],
)
def test_the_digest_tells_these_writes_apart(changed):
    assert writes_digest(changed) != writes_digest([Write(1, 2, 3), Write(4, 5, 6)])


def test_a_stimulus_that_has_lost_a_digest_fails(export):
    stimulus = export / "tb/stimulus.txt"
    stimulus.write_text(
        "".join(line for line in stimulus.read_text().splitlines(True) if "digest" not in line)
    )
    done = subprocess.run(["build/testbench"], cwd=export, capture_output=True, text=True)
    assert (done.returncode != 0, "20 checks were made, not 24" in done.stdout) == (True, True)
