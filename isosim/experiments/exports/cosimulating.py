"""Runs an export in Verilator, against the simulator."""

import os
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.algorithms.workload import Workload
from isosim.compiler.scheduling.schedule import SCHEDULERS
from isosim.design.machine import Build
from isosim.design.point import Design, resolve
from isosim.errors import InputError
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.result import Text, as_text
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exports.export_record import ExportRecord, read_verilog_record
from isosim.registry import Registry
from isosim.registry.plugins import LOADER
from isosim.rtl.cosimulation import compare
from isosim.rtl.host import job_lines, stimulus
from isosim.rtl.package import STIMULUS, has_keccak
from isosim.strategies.traversal import STRATEGIES
from isosim.writing import write_whole

_COMPILER_KEYS: dict[str, Registry[Any]] = {
    "formulas": FORMULAS,
    "scheduler": SCHEDULERS,
    "strategy": STRATEGIES,
}


@dataclass(frozen=True)
class Cosimulation:
    """Whether the Verilog and the simulator agree on every register write and its cycle."""

    match: bool
    difference: str | None
    """The first one."""
    cycles: int | None
    """As `run` totals them. None unless the Verilog matched."""
    hash_cycles: int
    """The part of `cycles` that is hashing."""
    outputs: dict[str, Text] | None
    writes: int
    """The register writes that were compared."""
    engine_seconds: float
    """Verilator's run with its trace, without its build."""


def cosim(
    directory: str | os.PathLike[str],
    *,
    inputs: Mapping[str, object] | None = None,
    seed: int | None = None,
) -> Cosimulation:
    """Without inputs or a seed, the export's own stimulus file is what the Verilog runs."""
    folder = Path(directory)
    record = read_verilog_record(folder)
    shipped = not inputs and seed is None
    workload, build = load_export(folder, record)
    drawn = draw_inputs(workload, record.inputs if shipped else inputs, seed or 0)
    execution = execute(workload, build, drawn, trace=True)
    host, counted = execution.host, workload.counted_phases
    hashings = host.hashings if has_keccak(record.files) else ()
    with tempfile.TemporaryDirectory() as scratch:
        fresh = Path(scratch) / "stimulus.txt"
        # Each write is compared here, so the test bench needs no digest of them.
        loading = job_lines(build.job(), build.image)
        write_whole(fresh, stimulus(host.transactions, hashings, digests=False, loading=loading))
        comparison = compare(folder, folder / STIMULUS if shipped else fresh, host.transactions)
    difference = comparison.difference
    if difference is None and not execution.verified:
        difference = "the outputs differ from the plain evaluation"
    return Cosimulation(
        match=not difference,
        difference=difference,
        cycles=None if difference else sum(host.cycles[phase] for phase in counted),
        hash_cycles=sum(host.hash_cycles[phase] for phase in counted),
        outputs=None if difference else as_text(execution.outputs),
        writes=comparison.writes,
        engine_seconds=comparison.seconds,
    )


def load_export(directory: Path, record: ExportRecord) -> tuple[Workload, Build]:
    """The image comes from the record, so that a change in a ROM file shows as a difference."""
    design = _hardware_design(record, directory)
    workload = design.workload.workload()
    return workload, design.machine.load(workload, record.image)


def _hardware_design(record: ExportRecord, directory: Path) -> Design:
    """The image is already compiled, so the plug-ins that made it need not be at hand.

    The others are where they were at the export or, if that has been moved, in the working folder.
    """

    def compiles(name: str, value: object) -> bool:
        registry = _COMPILER_KEYS.get(name)
        return registry is not None and value not in registry.names()

    keys = {name: value for name, value in record.design.items() if not compiles(name, value)}
    working = LOADER.folder
    if record.folder:
        LOADER.start(directory / record.folder)
    try:
        return resolve(keys)
    except InputError:
        LOADER.start(working)
        with suppress(InputError):
            return resolve(keys)
        raise
