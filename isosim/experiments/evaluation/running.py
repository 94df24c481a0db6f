"""Runs the one design of a config."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from isosim.design.machine import EngineName
from isosim.errors import InputError
from isosim.experiments.config.loading import Config, Settings, Source, load_config
from isosim.experiments.config.notices import warn
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.evaluating import Evaluation, evaluate
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.sampling import ONE_SAMPLE, varies
from isosim.models.image import Image
from isosim.registry.plugins import blaming


def run(
    config: Source | Config = None,
    *,
    inputs: Mapping[str, object] | None = None,
    seed: int | None = None,
    engine: EngineName = "native",
    trace: str | os.PathLike[str] | None = None,
    window: tuple[int, int] | str | None = None,
    samples: int | None = None,
    **keys: Any,
) -> Result:
    """Simulate the config's `design`, with `keys` over it.

    `trace` is a .json or .vcd file for a `window` of cycles, or for the first call of a routine.
    """
    if engine not in get_args(EngineName):
        raise InputError(f"engine: expected {' or '.join(get_args(EngineName))}, not {engine!r}")
    if trace is None and window is not None:
        raise InputError("--window chooses the cycles of a trace; give --trace FILE too")
    loaded = load_config(config, keys).with_draw(seed, samples)
    if trace is None:
        return evaluate_config(loaded, inputs, engine).result
    # It brings in SimPy, which a run without a trace need not wait for.
    from isosim.experiments.evaluation import tracing

    tracing.check_trace_name(Path(trace))
    check_outputs([trace], loaded.file, loaded.design().as_dict())
    design, build, executions, result = evaluate_config(loaded, inputs, engine)
    check_outputs([trace])  # Only now have the plug-ins opened their files.
    with blaming(design.plugins):
        tracing.write_trace(build, executions[0].host, engine, Path(trace), window)
    return result


def evaluate_config(
    config: Config,
    inputs: Mapping[str, object] | None = None,
    engine: EngineName = "native",
    subject: str = "this design",
    image: Image | None = None,
) -> Evaluation:
    """The config's design, on the config's samples, and held to the config's limits."""
    design, settings = config.design(), config.settings
    with config.base.locating(), blaming(design.plugins):
        found = evaluate(design, inputs, settings.seed, engine, settings.samples, image)
        notes = [*found.result.notes, *found.executions[0].host.notes]
        if settings.samples == 1 and varies(design.workload.workload(), inputs, settings.seed):
            notes.insert(0, ONE_SAMPLE)
    broken = check_limits(found.result, settings, subject)
    return found._replace(result=replace(found.result, notes=notes, broken_limits=broken))


def check_limits(result: Result, settings: Settings, subject: str = "this design") -> list[str]:
    """Warns of each limit that the result does not meet, and returns them."""
    broken = settings.broken_limits(result.figures(settings.weights))
    if broken:
        warn(f"{subject} breaks the config's limits. {'; '.join(broken)}")
    return broken
