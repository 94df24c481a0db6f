"""Writes an export over an earlier one, and loses nothing of the user's."""

import itertools
import os
from collections.abc import Mapping
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.config.files import partial_path, write_whole
from isosim.experiments.exports.export_record import (
    FILE_NAME,
    ExportRecord,
    file_digest,
    read_record,
)
from isosim.rtl.flows import vivado
from isosim.rtl.package import write_files

_KEPT = "edited"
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


def replace_export(directory: Path, record: ExportRecord, contents: Mapping[str, str]) -> list[str]:
    """Writes the files and their record. Returns a note if files were set aside."""
    earlier = earlier_export(directory)
    own = [name for name in (earlier.files if earlier else ()) if _is_inside(directory, name)]
    for name in contents:
        if name not in own and os.path.lexists(directory / name):
            raise InputError(
                f"{directory / name} was not written by isosim; move it, or name a new folder"
            )
    kept = _to_keep(directory, own, earlier, record) if earlier else []
    notes = _set_aside(directory, kept) if kept else []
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
    directory: Path, own: list[str], earlier: ExportRecord, record: ExportRecord
) -> list[str]:
    """A file is safe to lose if it is as we wrote it then, or as we are about to write it."""
    edited = [
        name
        for name in own
        if (directory / name).is_file()
        and file_digest((directory / name).read_bytes())
        not in (earlier.digests.get(name), record.digests.get(name))
    ]
    if earlier.digests == record.digests:
        return edited
    return edited + [name for name in _REPORTS if (directory / name).is_file()]


def _set_aside(directory: Path, names: list[str]) -> list[str]:
    folders = (directory / _KEPT / str(number) for number in itertools.count(1))
    folder = next(folder for folder in folders if not os.path.lexists(folder))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).rename(folder / name)
    return [f"These files may hold your own work, and are kept in {folder}: {', '.join(names)}."]
