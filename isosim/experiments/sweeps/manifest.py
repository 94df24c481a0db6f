"""`manifest.yaml`: a config that makes the same sweep again, and what made it the first time."""

import hashlib
import json
import os
import platform
from collections.abc import Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from isosim.experiments.config.documents import to_yaml
from isosim.experiments.config.loading import with_path
from isosim.experiments.config.space import Block, Steps
from isosim.experiments.sweeps.planning import Plan
from isosim.experiments.sweeps.points import model_version

_HEADER = "# To make these numbers again: isosim sweep manifest.yaml --out DIR\n"
_LIBRARIES = ("gmpy2", "numpy", "optuna", "ortools")
"""Those that a figure, or the choice of a search, can depend on."""


def provenance(plan: Plan, results: str) -> dict[str, Any]:
    """Everything beside the config that the numbers depend on, and a digest of `results`."""
    folder = plan.config.settings.folder
    return {
        "isosim": model_version(),
        "python": platform.python_version(),
        "libraries": {
            name: found.version for name in _LIBRARIES for found in distributions(name=name)
        },
        "plugins": dict(plan.plugins),
        "calibrations": {
            os.path.relpath(path, folder): digest
            for path, digest in plan.calibrations.items()
            if path is not None
        },
        **({"cell_libraries": sorted(plan.cell_libraries)} if plan.cell_libraries else {}),
        "results_sha256": hashlib.sha256(results.encode(errors="backslashreplace")).hexdigest(),
    }


def manifest_text(plan: Plan, directory: Path, made: Mapping[str, Any]) -> str:
    """The manifest for a sweep into `directory`. `made` is its `provenance`."""
    config, folder = plan.config, plan.config.settings.folder

    def from_folder(path: str) -> str:
        # Joined to the folder again, a full path must be the same text, as it is part of the ids.
        if Path(path).is_absolute():
            return path.removeprefix(f"{folder}{os.sep}")
        return os.path.relpath(path, folder)

    def written(block: Block, name: str, value: object) -> object:
        value = with_path(name, value, from_folder)
        try:
            return json.loads(json.dumps(value))
        except (TypeError, ValueError):  # A Python object, which the design knows a name for.
            designs = (
                other.design(point | {name: value}).as_dict()
                for other in ((block,) if name in block.swept else config.blocks)
                for point in other.probes()
            )
            return next(design[name] for design in designs if name in design)

    def swept(block: Block) -> dict[str, object]:
        return {
            name: values.written()
            if isinstance(values, Steps)
            else [written(block, name, value) for value in values]
            for name, values in block.values.items()
            if name in block.swept
        }

    design = {
        name: written(block, name, value)
        for name, (value,) in config.base.values.items()
        for block in config.blocks
        if name not in block.swept
    }
    settings = config.settings.model_dump(mode="json", exclude={"folder"}, exclude_none=True)
    if made["plugins"] or made["calibrations"] or plan.cell_libraries:
        settings["folder"] = os.path.relpath(folder, directory.resolve())
    # Under `design`, a key that only some points have would be an error.
    overrides = {name: design.pop(name) for name in sorted(config.blocks[0].optional)}
    space = {"design": design, "sweep": [swept(block) for block in config.blocks]}
    if overrides:
        space["overrides"] = overrides
    return _HEADER + to_yaml({"version": 1} | space | settings | {"provenance": made})


def comparison(then: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    """For a sweep that was run from a manifest."""
    if then.get("results_sha256") == now["results_sha256"]:
        return "results.csv is the same as the manifest's, byte for byte"
    changed = [name for name in now if name != "results_sha256" and then.get(name) != now[name]]
    cause = f"; so do its {', '.join(changed)}" if changed else ""
    return f"Warning: results.csv differs from the manifest's{cause}"
