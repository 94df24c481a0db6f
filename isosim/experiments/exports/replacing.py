"""Writes an export over an earlier one, and loses nothing of the user's."""

import os
from collections.abc import Mapping
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.config.outputs import is_among, set_aside
from isosim.experiments.exports.export_record import (
    FILE_NAME,
    ExportRecord,
    file_digest,
    read_record,
)
from isosim.rtl.flows import vivado
from isosim.rtl.package import write_files
from isosim.writing import partial_path, write_whole

_REPORTS = (f"build/{vivado.UTILISATION}", f"build/{vivado.TIMING}")
"""`calibrate` would take them for the new design's."""


def earlier_export(directory: Path) -> ExportRecord | None:
    """The export that the folder holds. Any other folder with content is refused."""
    leftovers = {partial_path(directory / FILE_NAME)}
    if not directory.exists() or (directory.is_dir() and set(directory.iterdir()) <= leftovers):
        return None
    if not (directory / FILE_NAME).is_file():
        raise InputError(f"{directory} exists and is not an export of isosim's; name a new folder")
    return read_record(directory)


def replace_export(
    directory: Path, record: ExportRecord, contents: Mapping[str, str], inputs: list[Path]
) -> list[str]:
    """Writes the files and their record. Returns a note if files were set aside."""
    earlier = earlier_export(directory)
    own = [name for name in (earlier.files if earlier else ()) if _is_inside(directory, name)]
    for name in contents:
        if name not in own and os.path.lexists(directory / name):
            raise InputError(
                f"{directory / name} was not written by isosim; move it, or name a new folder"
            )
    kept = _to_keep(directory, own, earlier, record, inputs) if earlier else []
    notes = [set_aside(directory, kept)] if kept else []
    for name in own:
        (directory / name).unlink(missing_ok=True)
    # The record comes first and whole, so that an export that was stopped can be written again.
    directory.mkdir(parents=True, exist_ok=True)
    write_whole(directory / FILE_NAME, record.text())
    write_files(directory, contents)
    return notes


def _is_inside(directory: Path, name: str) -> bool:
    return (directory / name).resolve().is_relative_to(directory.resolve())


def _to_keep(
    directory: Path, own: list[str], earlier: ExportRecord, record: ExportRecord, inputs: list[Path]
) -> list[str]:
    """A file may go if it is as we are about to write it, or as we wrote it and is no input."""
    edited = []
    for name in own:
        path = directory / name
        as_written = None if is_among(path, inputs) else earlier.digests.get(name)
        safe = as_written, record.digests.get(name)
        if path.is_file() and file_digest(path.read_bytes()) not in safe:
            edited.append(name)
    if earlier.digests == record.digests:
        return edited
    return edited + [name for name in _REPORTS if (directory / name).is_file()]
