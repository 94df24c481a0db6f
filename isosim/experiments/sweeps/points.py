"""One point of a sweep: the key that it is stored under, and what is stored."""

import hashlib
import json
from dataclasses import replace
from importlib.metadata import version
from typing import Any, NamedTuple

from isosim.caches import constant
from isosim.design.machine import Build
from isosim.design.point import Design
from isosim.errors import InfeasibleError, IsosimError
from isosim.experiments.config.axes import ENERGY_FIGURES, MEMORY_FIGURES, SYSTEM_FIGURES
from isosim.experiments.config.loading import Settings
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from isosim.experiments.evaluation.evaluating import evaluate
from isosim.experiments.evaluation.sampling import varies
from isosim.experiments.results.records import SPREAD_COLUMNS, Record
from isosim.registry import package_files
from isosim.registry.fingerprints import digest
from isosim.registry.plugins import LOADER

_FIGURES = ("cycles", "clock_mhz", "time_ms", "verified", "exceeded", "extrapolated", "errors")
_DETAILS = ("phases", "components", "components_uj", "paths_ns", "system", "notes")
_MODEL_FILES = (".py", ".so", ".csv", ".json", ".sv", ".j2")
"""The Verilog is among them, so that no measurement outlives the hardware that it was of."""
_MAX_REASON = 1000


class PointTask(NamedTuple):
    """A point to simulate. It is small, as a worker resolves the design from the position."""

    position: int
    """In the space."""
    key: str


@constant
def model_version() -> str:
    """The release, and a digest of the code and data, so that an edited model recomputes too."""
    hashed = hashlib.sha256()
    for path in package_files("**/*"):
        if path.suffix in _MODEL_FILES:
            hashed.update(path.read_bytes())
    return f"{version('isosim')}+{hashed.hexdigest()[:12]}"


def calibration_digest(path: str | None) -> str:
    """Changes with a calibration's content. None stands for the built-in one."""
    return digest(calibration_text(load_calibration(path)))


def point_key(design: Design, calibration: str, settings: Settings) -> str:
    """`calibration` is the digest of the design's."""
    return digest(
        design.fingerprint, calibration, settings.seed, settings.samples, model_version()
    )[:32]


def simulate(design: Design, key: str, settings: Settings) -> Record:
    """Whatever goes wrong becomes the point's reason."""
    try:
        _, build, _, whole = evaluate(design, seed=settings.seed, samples=settings.samples)
        result = replace(whole, routines=[]).as_dict()
        system = {name: result["system"].get(name) for name in SYSTEM_FIGURES}
        figures = {name: result[name] for name in _FIGURES} | result["area"] | system
        figures |= {name: result[name] for name in ("registers_used", *MEMORY_FIGURES)}
        figures |= {name: result[name] for name in ENERGY_FIGURES if result[name] is not None}
        if whole.cycles_spread:
            figures |= dict(zip(SPREAD_COLUMNS, whole.cycles_spread.values(), strict=True))
        elif settings.samples == 1 and varies(design.workload.workload(), None, settings.seed):
            figures["samples"] = 1
        breakdown = {name: result[name] for name in _DETAILS}
        breakdown["counted_phases"] = design.workload.workload().counted_phases
        breakdown["exports"] = _exports(design, build)
        details = json.dumps(breakdown, allow_nan=False)
        wrong = "failed", "the outputs differ from the plain evaluation"
        status, reason = ("ok", "") if result["verified"] else wrong
        return record(design, key, status, reason, **figures)._replace(details=details)
    except InfeasibleError as error:
        return record(design, key, "infeasible", str(error))
    except Exception as error:
        return record(design, key, "failed", reason_of(error))


def _exports(design: Design, build: Build) -> str:
    """What `export` can write of a design, so that the report offers a command that works."""
    try:
        if build.hardware(design.device.technology) is not None:
            return "verilog"
        return "image" if build.software() is None else "software"
    except IsosimError:  # The figures stand, though the design cannot be written as Verilog.
        return "image"


def record(design: Design, key: str, status: str, reason: str, **figures: Any) -> Record:
    """What the store keeps of a point. One that could not be simulated has no figures."""
    point = _identity(design)
    if design.plugins and LOADER.files_read:
        # Also those read for earlier points, as a plug-in or a cache may have kept what they held.
        point["files_read"] = LOADER.files_read
    verdict = {"status": status, "reason": reason[:_MAX_REASON]}
    return Record(key, status, json.dumps(point | verdict | figures, allow_nan=False))


def copied(original: Record, design: Design, key: str) -> Record:
    """The record of a design that differs from the original's in idle keys alone."""
    outcome = json.loads(original.json)
    outcome.pop("effective_id", None)
    return original._replace(key=key, json=json.dumps(outcome | _identity(design)))


def figures_of(stored: Record) -> dict[str, Any]:
    """What a point's simulation gave. The files in its record depend on the points before it."""
    return {name: value for name, value in json.loads(stored.json).items() if name != "files_read"}


def _identity(design: Design) -> dict[str, Any]:
    point = {
        "id": design.id,
        "design": design.as_dict(),
        "problem": design.workload.problem,
        "idle_keys": design.idle_keys(),
    }
    effective = design.effective()
    return point if effective is design else point | {"effective_id": effective.id}


def reason_of(error: BaseException) -> str:
    """An error as a row's `reason`. One that is not ours also gives its type."""
    return str(error) if isinstance(error, IsosimError) else f"{type(error).__name__}: {error}"
