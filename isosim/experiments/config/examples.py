"""The commented configs that come with the package."""

import os
from importlib.resources import files
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.config.outputs import check_outputs
from isosim.writing import write_whole

DEFAULT_FILE = "isosim.yaml"


def example_names() -> list[str]:
    """The names that `init` accepts, in alphabetical order."""
    folder = files(__package__) / "example_configs"
    return sorted(file.name.removesuffix(".yaml") for file in folder.iterdir())


def init(name: str | None = None, *, out: str | os.PathLike[str] | None = None) -> Path:
    """Write a config. `name` is an example's, or else names the file that gets the starter."""
    stem = (name or "").lower().removesuffix(".yaml")
    example = stem if stem in example_names() else "starter"
    path = Path(out or name or DEFAULT_FILE)
    if out is not None and name is not None and stem != example:
        raise InputError(f"unknown example {name!r}; choose {', '.join(example_names())}")
    if out is None and path.suffix.lower() not in (".yaml", ".yml"):
        path = Path(f"{path}.yaml")
    if os.path.lexists(path):
        raise InputError(f"{path} exists; name another file")
    check_outputs([path])
    write_whole(path, (files(__package__) / f"example_configs/{example}.yaml").read_bytes())
    return path
