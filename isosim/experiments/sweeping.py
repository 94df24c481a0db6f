"""Evaluates every point of a space, in parallel, into a folder."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

from isosim.errors import InfeasibleError
from isosim.experiments.calibration_files import load_calibration
from isosim.experiments.config import Source, load_config
from isosim.experiments.design import Design
from isosim.experiments.evaluation import evaluate
from isosim.experiments.front import Sweep, load_sweep
from isosim.experiments.front_tables import results_csv
from isosim.experiments.store import Record, Store

_KEPT = (
    "cycles",
    "phases",
    "clock_mhz",
    "time_ms",
    "verified",
    "exceeded",
    "extrapolated",
    "errors",
    "components",
    "system",
)


def sweep(
    config: Source,
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Sweep:
    """Writes the store, `results.csv` and `pareto.png`. Running it again resumes."""
    space, directory = load_config(config, overrides), Path(out)
    seed = space.settings.seed if seed is None else seed
    designs = {_key(design, seed): design for design in map(space.design_at, range(space.size))}
    directory.mkdir(parents=True, exist_ok=True)
    with Store(directory, write=True) as store:
        store.define(space.settings.model_dump() | {"seed": seed}, enumerate(designs))
        waiting = {key: design for key, design in designs.items() if not store.has(key)}
        with ProcessPoolExecutor(jobs) as pool:
            outcomes = pool.map(outcome, waiting.values(), [seed] * len(waiting), chunksize=3)
            for done, (key, one) in enumerate(zip(waiting, outcomes, strict=True), start=1):
                store.put([Record(key, one["status"], json.dumps(one))])
                progress(done, len(waiting))
    from isosim.experiments.plotting import plot

    swept = load_sweep(directory)
    (directory / "results.csv").write_text(results_csv(swept), "utf-8")
    plot(swept, directory / "pareto.png")
    return swept


def outcome(design: Design, seed: int) -> dict[str, Any]:
    """What the store keeps of one point."""
    point = {"id": design.id, "design": design.as_dict(), "problem": design.workload.problem}
    try:
        result = evaluate(design, seed=seed).as_dict()
    except InfeasibleError as error:
        return point | {"status": "infeasible", "reason": str(error)}
    except Exception as error:
        return point | {"status": "failed", "reason": f"{type(error).__name__}: {error}"}
    point |= {name: result[name] for name in _KEPT} | result["area"] | result["system"]
    if not result["verified"]:
        return point | {
            "status": "failed",
            "reason": "the outputs differ from the plain evaluation",
        }
    return point | {"status": "ok", "reason": ""}


def _key(design: Design, seed: int) -> str:
    content = design.id, seed, version("isosim"), load_calibration(design.common.calibration)
    return hashlib.sha256(repr(content).encode()).hexdigest()
