"""Runs the one design of a config."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from isosim.design.machine import EngineName
from isosim.errors import InputError
from isosim.experiments.config.loading import Source, load_config
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.evaluation.evaluating import execute, summarise
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.sampling import ONE_SAMPLE, draw_samples, varies
from isosim.registry.plugins import blaming


def run(
    config: Source = None,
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
    return run_config(config, keys, inputs, seed, engine, trace, window, samples)


def run_config(
    source: Source,
    overrides: Mapping[str, Any],
    inputs: Mapping[str, object] | None,
    seed: int | None,
    engine: EngineName,
    trace: str | os.PathLike[str] | None = None,
    window: tuple[int, int] | str | None = None,
    samples: int | None = None,
) -> Result:
    """As `run`, with the keys in a mapping, so that no key can be taken for an option."""
    if engine not in get_args(EngineName):
        raise InputError(f"engine: expected {' or '.join(get_args(EngineName))}, not {engine!r}")
    if trace is None and window is not None:
        raise InputError("--window chooses the cycles of a trace; give --trace FILE too")
    config = load_config(source, overrides)
    design, seed = config.design(), config.settings.seed if seed is None else seed
    with config.base.locating(), blaming(design.plugins):
        if trace is not None:
            # It brings in SimPy, which a run without a trace need not wait for.
            from isosim.experiments.evaluation import tracing

            tracing.check_trace_name(Path(trace))
            check_outputs([trace], config.file, design.as_dict())
        design.check()
        workload = design.workload.workload()
        count = config.settings.samples if samples is None else samples
        drawn = draw_samples(workload, inputs, seed, count)
        build = design.build()
        execution, *others = (execute(workload, build, each, engine) for each in drawn)
        if trace is not None:
            tracing.write_trace(build, execution.host, engine, Path(trace), window)
        result = summarise(design, build, execution, *others)
        caveats = [ONE_SAMPLE] if count == 1 and varies(workload, inputs, seed) else []
    return replace(result, notes=[*caveats, *result.notes, *execution.host.notes])
