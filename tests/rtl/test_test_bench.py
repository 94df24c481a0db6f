"""The export's test bench, run without isosim on ROMs with one bit changed."""

import subprocess
from itertools import pairwise
from random import Random
from typing import NamedTuple

import pytest

from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exports.export_record import read_record
from isosim.models.strategy_rom import strategy_rom
from isosim.rtl.host import writes_digest
from isosim.simulator.engine import Write


class Change(NamedTuple):
    file: str
    address: int
    bit: int


def simulate(folder):
    """The export's build, and the simulator's traced run of each task of its stimulus."""
    record = read_record(folder)
    design = resolve(record.design)
    workload = design.workload.workload()
    build = design.machine.load(workload, record.image)
    host = execute(workload, build, draw_inputs(workload, record.inputs, 0), trace=True).host
    return build, [transaction.run for transaction in host.transactions]


def executed_bits(build, runs):
    """Every bit of the strategy, and of each routine that was called."""
    image, strategy = build.image, strategy_rom(build.image)
    called = {use.entry for run in runs for use in run.routines}
    bounds = pairwise([*sorted(image.routines.values()), len(image.program)])
    words = [address for entry, end in bounds if entry in called for address in range(entry, end)]
    roms = {
        "rom/program.hex": (words, max(image.program).bit_length()),
        "rom/strategy.hex": (range(len(strategy.words)), strategy.format.width),
    }
    return [
        Change(file, address, bit)
        for file, (addresses, width) in roms.items()
        for address in addresses
        for bit in range(width)
    ]


def run_with(change, folder, *options):
    """The test bench's run with this one change."""
    rom = folder / change.file
    whole = rom.read_text()
    words = whole.split()
    word = words[change.address]
    words[change.address] = f"{int(word, 16) ^ 1 << change.bit:0{len(word)}x}"
    rom.write_text("\n".join(words) + "\n")
    done = subprocess.run(["build/testbench", *options], cwd=folder, capture_output=True, text=True)
    rom.write_text(whole)
    return done


def printed_writes(output):
    rows = (line.split()[1:] for line in output.splitlines() if line.startswith("write "))
    return [Write(int(cycle), int(register), int(value, 16)) for cycle, register, value in rows]


def test_of_100_changed_bits_only_those_that_change_no_write_pass(export):
    build, runs = simulate(export)
    expected = [write for run in runs for write in run.writes]
    passed = only_by_digest = 0
    for change in Random(0).sample(executed_bits(build, runs), 100):
        done = run_with(change, export)
        if done.returncode == 0:
            assert printed_writes(run_with(change, export, "+trace").stdout) == expected, change
            passed += 1
        else:
            assert "FAIL" in done.stdout, change
            # A task's cycles and outputs are checked first, so they were right.
            only_by_digest += "digest" in done.stdout or " times, not " in done.stdout
    assert passed > 0
    assert only_by_digest > 0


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
