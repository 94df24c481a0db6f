"""Takes many designs through export, co-simulation and their technology's best flow.

Each export keeps its own measurement, with a digest of the files that were measured. So a
campaign that is run again measures only the designs that lack one, or whose Verilog has changed.
A design under a new id, as after a new calibration, takes the measurement of the same Verilog.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from isosim.errors import CheckError
from isosim.experiments.config.loading import Config
from isosim.experiments.evaluation.workers import ForkedWorkers, announce, job_count
from isosim.experiments.exports.cosimulating import cosim
from isosim.experiments.exports.export_record import read_record
from isosim.experiments.exports.exporting import write_export
from isosim.experiments.exports.measuring import (
    check_limits,
    keep,
    kept_measurement,
    measurement_nearby,
    route,
    synth,
)
from isosim.experiments.exports.metering import power, why_unknown
from isosim.experiments.results.front import Row
from isosim.experiments.results.measurements import MEASURED_ENERGY, KeptMeasurement
from isosim.experiments.sweeps.points import reason_of
from isosim.models.technologies.devices import Device
from isosim.models.technologies.energy import ENERGY
from isosim.rtl.flows.flow import flow_of
from isosim.rtl.flows.tools import require

_BULKY = ("testbench", "netlist.json", "netlist.v", "yosys.log")
"""In an export's `build` folder. The tools' reports stay, and `make` writes these again."""


class Candidate(NamedTuple):
    """A design to measure."""

    name: str
    """For messages."""
    config: Config
    directory: Path
    """Of its export."""
    stored: Row | None = None
    """Its row in a sweep, if it must still be the design that was swept."""


class Finished(NamedTuple):
    """A design that was measured."""

    measurement: KeptMeasurement
    cycles: int
    is_new: bool
    """False if an earlier run had measured it."""
    remarks: list[str]
    """What the export had to say, such as where it kept files that the user had edited."""


class Failure(NamedTuple):
    """Why a design was not measured."""

    reason: str


@dataclass(frozen=True)
class Campaign:
    """How designs are measured, and who hears of it."""

    seeds: int
    timeout: float | None
    """The seconds that one design may take, through all of its steps."""
    jobs: int | None
    progress: Callable[[int, int], None]
    notify: Callable[[str], None]
    cosimulate: bool = True
    energy: bool = True
    """Whether to measure the energy as well, on a device that has figures for it."""

    def check(self, candidates: Sequence[Candidate]) -> None:
        """Stops before any work if an option makes no sense, or if a tool is missing."""
        check_limits(self.seeds, self.timeout)
        job_count(self.jobs)
        devices = (candidate.config.design().device for candidate in candidates)
        for device in {device.name: device for device in devices}.values():
            flow_of(device).prepare()
            if device.liberty:
                device.library()
            if self.cosimulate or self._meters(device):
                require("make", "verilator")

    def _meters(self, device: Device) -> bool:
        return self.energy and why_unknown(device) is None

    def run(
        self, candidates: Sequence[Candidate], record: Callable[[int, Finished | Failure], None]
    ) -> None:
        """Starts the candidates in order, and calls `record` with each one's index as it ends."""

        def attempt(index: int) -> tuple[int, Finished | Failure]:
            try:
                return index, self._measure(candidates[index])
            except Exception as error:
                return lost(index, reason_of(error))

        def lost(index: int, reason: str) -> tuple[int, Finished | Failure]:
            return index, Failure(reason)

        self.progress(0, len(candidates))
        jobs = job_count(self.jobs)
        with ForkedWorkers(attempt, lost, jobs, self.timeout, in_order=True) as workers:
            outcomes = chain.from_iterable(workers.run(range(len(candidates))))
            for done, (index, outcome) in enumerate(outcomes, 1):
                record(index, outcome)
                self.notify(f"{candidates[index].name}: {_in_words(outcome)}")
                self.progress(done, len(candidates))

    def _measure(self, candidate: Candidate) -> Finished:
        directory, device = candidate.directory, candidate.config.design().device
        announce("exporting")
        written = write_export(
            candidate.config, directory, stored=candidate.stored, needs_verilog=True
        )
        kept = measurement_nearby(directory)
        if kept and self._meters(device) and ENERGY not in kept.figures:
            # Its gates are needed, and those of another export's measurement are not here.
            kept = kept_measurement(directory, read_record(directory))
        matched = kept is not None and kept.cosimulated
        if self.cosimulate and not matched:
            announce("co-simulating")
            if difference := cosim(directory).difference:
                raise CheckError(f"its Verilog does not match the simulator: {difference}")
            matched = True
        is_new = kept is None or (kept.basis == "routed" and len(kept.clocks_mhz) < self.seeds)
        if is_new:
            can_route = flow_of(device).route is not None
            announce("synthesising and routing" if can_route else "synthesising")
            measured = route(directory, seeds=self.seeds) if can_route else synth(directory)
            if latches := measured.latches:
                raise CheckError(f"Yosys inferred {latches} latches")
            kept = kept_measurement(directory, read_record(directory))
        if kept is None:
            raise CheckError(f"the files in {directory} changed while they were measured")
        kept = replace(kept, cosimulated=matched)
        keep(directory, kept)
        if self._meters(device) and ENERGY not in kept.figures:
            announce("simulating its gates")
            power(directory)
            kept, is_new = kept_measurement(directory, read_record(directory)) or kept, True
        for name in _BULKY:
            (directory / "build" / name).unlink(missing_ok=True)
        return Finished(kept, written.result.cycles, is_new, written.remarks)


def _in_words(outcome: Finished | Failure) -> str:
    if isinstance(outcome, Failure):
        return f"failed: {outcome.reason}"
    measurement = outcome.measurement
    details = {"cycles", *MEASURED_ENERGY} - {ENERGY}
    shown = (name for name in measurement.figures if name not in details)
    figures = ", ".join(f"{name} {measurement.figures[name]:,}" for name in shown)
    when = "" if outcome.is_new else " before"
    return " ".join([f"{measurement.basis}{when}: {figures}.", *outcome.remarks])
