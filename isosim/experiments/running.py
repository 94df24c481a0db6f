"""Runs the one design of a config."""

from collections.abc import Mapping
from typing import Any

from isosim.experiments.backend import EngineName
from isosim.experiments.config import Source, load_config
from isosim.experiments.evaluation import evaluate
from isosim.experiments.result import Result
from isosim.registry.plugins import blaming


def run(
    config: Source = None,
    *,
    inputs: Mapping[str, object] | None = None,
    seed: int | None = None,
    engine: EngineName = "native",
    **keys: Any,
) -> Result:
    """Simulate the config's `design`, with `keys` over it."""
    return run_config(config, keys, inputs, seed, engine)


def run_config(
    source: Source,
    overrides: Mapping[str, Any],
    inputs: Mapping[str, object] | None,
    seed: int | None,
    engine: EngineName,
) -> Result:
    config = load_config(source, overrides)
    design = config.design()
    with config.base.locating(), blaming(design.plugins):
        return evaluate(design, inputs, config.settings.seed if seed is None else seed, engine)
