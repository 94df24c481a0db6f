"""Runs an export's test bench, without isosim, on ROMs that have one bit changed."""

import subprocess
from itertools import pairwise
from random import Random
from typing import NamedTuple

from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exports.export_record import read_record
from isosim.models.strategy_rom import strategy_rom
from isosim.simulator.engine import Write


class Change(NamedTuple):
    file: str
    address: int
    bit: int


class Verdicts(NamedTuple):
    """The changes, by what the test bench made of them."""

    caught: list[Change]
    """By an output or by a task's cycles."""
    caught_by_digest: list[Change]
    passed: list[Change]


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


def loaded_bits(folder):
    """Every bit of a job's words. A loadable core has no ROM, and takes them from the stimulus."""
    fields = (folder / "tb/stimulus.txt").read_text().split()
    values = (at + 2 for at in range(0, len(fields), 3) if fields[at] == "job")
    return [Change("tb/stimulus.txt", at, bit) for at in values for bit in range(32)]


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


def try_100_changes(folder):
    """Seeded ones, on a test bench that is built. One may pass only if it changes no write."""
    build, runs = simulate(folder)
    expected = [write for run in runs for write in run.writes]
    verdicts = Verdicts([], [], [])
    bits = loaded_bits(folder) if build.job() else executed_bits(build, runs)
    for change in Random(0).sample(bits, 100):
        done = run_with(change, folder)
        if done.returncode == 0:
            assert printed_writes(run_with(change, folder, "+trace").stdout) == expected, change
            verdicts.passed.append(change)
            continue
        assert "FAIL" in done.stdout, change
        # A task's cycles and outputs are checked before its digest, so they were right.
        by_digest = "digest" in done.stdout or " times, not " in done.stdout
        (verdicts.caught_by_digest if by_digest else verdicts.caught).append(change)
    return verdicts
