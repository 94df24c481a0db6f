"""The files of a sweep's folder, and what keeps them from being overwritten or misread."""

import os
from pathlib import Path

from isosim.errors import InputError

STORE = "sweep.sqlite"
LOCK = "sweep.lock"
RESULTS = "results.csv"
FIGURE = "pareto.png"
REPORT = "report.html"
MANIFEST = "manifest.yaml"
CONFIRMED = "confirmed"
"""Holds the export of each point that `confirm` took, under its id."""

_OUTPUTS = (RESULTS, MANIFEST, FIGURE, REPORT)
_OUTDATED = {name: f"{name}.outdated" for name in (RESULTS, FIGURE, REPORT)}
"""The manifest keeps its name, as it may be the config of the sweep that is running."""
_SQLITE_FILES = (STORE, f"{STORE}-wal", f"{STORE}-shm", f"{STORE}-journal", LOCK)
OWN_NAMES = (*_OUTPUTS, *_OUTDATED.values(), *_SQLITE_FILES, CONFIRMED)


def check_folder(directory: Path) -> None:
    """Refuses a folder in which a sweep would replace files that no sweep wrote."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file; a sweep needs a folder")
    if not (directory / STORE).exists():
        for path in (directory / name for name in _OUTPUTS):
            if os.path.lexists(path):
                raise InputError(f"{path} has no store beside it; move it, or name a new folder")


def set_outputs_aside(directory: Path) -> None:
    """Renames an earlier sweep's outputs, so that they cannot pass for those of a stopped one."""
    for name, outdated in _OUTDATED.items():
        if (directory / name).is_file():
            (directory / name).replace(directory / outdated)


def discard_outdated(directory: Path) -> None:
    """Removes the outputs that were set aside, once new ones have taken their place."""
    for outdated in _OUTDATED.values():
        (directory / outdated).unlink(missing_ok=True)
