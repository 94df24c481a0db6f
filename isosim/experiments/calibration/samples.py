"""Turns measured designs into what a fit takes, and tells which of them may share one fit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from isosim.design.machine import Build
from isosim.design.point import Design, resolve
from isosim.errors import InputError
from isosim.experiments.config.notices import warn
from isosim.experiments.evaluation.energy import at_clock, run_events
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.results.implementations import Implementation
from isosim.models import keccak
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.calibration import CLOCK
from isosim.models.technologies.devices import REFERENCE_FAMILY, UNNAMED_FAMILY
from isosim.models.technologies.energy import CYCLES, ENERGY, MEASURED_PARTS, Events
from isosim.models.technologies.fitting import Sample
from isosim.models.technologies.xilinx import SERIES_7

YOSYS_IS_NOT_VIVADO = (
    "the model of the 7 series estimates what Vivado places and routes, so it cannot learn from "
    "synthesis or other tools: Yosys's counts are not Vivado's. Run synth/vivado.tcl in each "
    "export, and `isosim calibrate` reads its reports"
)
_FITTED = {*UNITS, CLOCK, ENERGY, *MEASURED_PARTS} - {"um2"}


class Method(NamedTuple):
    """How a design was measured. Figures of different methods are never pooled."""

    basis: str
    by_open_tools: bool
    """Yosys and nextpnr, as against a vendor's tools."""

    def __str__(self) -> str:
        return f"{self.basis} by {'the open tools' if self.by_open_tools else 'another tool'}"


class Observation(NamedTuple):
    """A sample, and how and where it came about."""

    sample: Sample
    method: Method
    place: str


def observe(rows: Iterable[Implementation], machine: str | None = None) -> list[Observation]:
    """Compiles the design of each row that has figures, of one machine or of all."""
    found = []
    for row in rows:
        measured = {name: value for name, value in row.figures.items() if name in _FITTED}
        try:
            design = resolve(row.keys)
            if machine not in (None, design.common.machine) or not measured:
                continue
            device = design.device
            method = Method(
                basis=row.basis or ("synthesised" if device.liberty else "routed"),
                by_open_tools=any(tool in row.source.lower() for tool in ("yosys", "nextpnr")),
            )
            if device.technology is SERIES_7 and method != Method("routed", by_open_tools=False):
                raise InputError(YOSYS_IS_NOT_VIVADO)
            if design.machine.copies > 1 and not row.exported:
                raise InputError("cores: the model is of one core; give the figures of one")
            build = design.build(row.image)
            structure = device.with_memories(build.structure(device.technology))
            # A test bench keeps one core at work, and the model all of them.
            if ENERGY in measured and (structure.runs > 1 or not structure.has_energy):
                del measured[ENERGY]
                warn(f"{row.place}: {ENERGY} is not fitted, as the model has no such run")
            events = _events(design, build, row) if ENERGY in measured else {}
        except InputError as error:
            raise InputError(f"{row.place}: {error}") from None
        if structure.unknown:
            warn(
                f"{row.place} is left out of the fit, as a part of it has no model on {device.name}"
            )
            continue
        # A paper's design may have a Keccak unit where ours, for that workload, needs none.
        may_hash = design.workload.workload().hashes or build.job() is not None
        if row.lacks_keccak or (row.exported and not may_hash):
            structure = structure.without(keccak.NAME)
        family = REFERENCE_FAMILY if device.family == UNNAMED_FAMILY else device.family
        group = row.group or str(design.as_dict().get("prime", row.place))
        sample = Sample(structure, family, measured, group, row.source, events)
        found.append(Observation(sample, method, row.place))
    return found


def _events(design: Design, build: Build, row: Implementation) -> Events:
    """Those of a run like the measured one. Other inputs change its length, and hardly its mix."""
    if not row.figures.get(CLOCK):
        raise InputError(f"{ENERGY}: give {CLOCK} beside it, as leakage depends on the time")
    workload = design.workload.workload()
    host = execute(workload, build, draw_inputs(workload, None, seed=0)).host
    events = run_events(build, [host], workload.counted_phases)
    scale = (row.figures.get(CYCLES) or events[CYCLES]) / events[CYCLES]
    return at_clock({name: scale * count for name, count in events.items()}, row.figures[CLOCK])


def common_method(observations: Sequence[Observation]) -> Method:
    """That of some designs of one family. It is an error if they have several."""
    first, *others = observations
    for other in others:
        if other.method != first.method:
            raise InputError(
                f"{first.place} was {first.method}, and {other.place} was {other.method}. Such "
                f"figures cannot share the fit of {first.sample.family}; give one kind alone"
            )
    return first.method
