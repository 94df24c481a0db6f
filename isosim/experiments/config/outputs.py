"""The one rule for outputs: none replaces an input, or a file of a sweep or of an export.

A file that the user names as an output is refused if it would. A sweep and an export do rewrite
their own folder, and first set aside what may be the user's work.
"""

import itertools
import json
import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from isosim.errors import InputError
from isosim.experiments.config import folder
from isosim.experiments.config.loading import FILE_KEYS, with_path
from isosim.registry.plugins import LOADER

EXPORT_RECORD = "isosim-export.json"
_KEPT = "edited"


def input_files(*sources: object) -> list[Path]:
    """Of sources that are paths, of the keys of those that are designs, and what plug-ins read."""
    files = [Path(source) for source in sources if isinstance(source, str | os.PathLike)]
    files += (LOADER.folder / name for name in LOADER.files_read)
    for keys in (source for source in sources if isinstance(source, Mapping)):
        for name in FILE_KEYS & keys.keys():
            with_path(name, keys[name], lambda path: files.append(Path(path)))
    return files


def check_outputs(outputs: Iterable[str | os.PathLike[str] | None], *sources: object) -> None:
    """Refuses, before the work, a file that breaks the rule or cannot be written.

    `sources` are those of `input_files`. Loaded modules are inputs too.
    """
    paths = [Path(output) for output in outputs if output is not None]
    if not paths:
        return
    modules = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
    inputs = set(input_files(*sources, *modules))
    targets = [Path(os.path.realpath(path)) for path in paths]
    for path, target in zip(paths, targets, strict=True):
        # A write replaces a link itself, so both the link and its target count.
        if owner := _owner(path.parent.resolve() / path.name) or _owner(target):
            raise InputError(f"{path} is one of {owner}'s own files; give the output another name")
        if is_among(path, inputs):
            raise InputError(f"{path} is also an input; give the output another name")
        if targets.count(target) > 1:
            raise InputError(f"{path} is named for two outputs; give one of them another name")
        if (path.exists() and not path.is_file()) or not os.access(path.parent, os.W_OK):
            raise InputError(f"{path}: cannot be written; name a file in a folder that exists")


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether the file exists and is one of these, by whatever name or link."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def _owner(path: Path) -> str | None:
    """What the file belongs to, in words, if that is a sweep or an export."""
    for directory in path.parents:
        # Some file systems ignore the case of letters.
        name = path.relative_to(directory).as_posix().lower()
        top = name.partition("/")[0]
        if (directory / folder.STORE).exists() and top in (*folder.OWN_NAMES, _KEPT):
            return "a sweep"
        record = directory / EXPORT_RECORD
        if record.is_file() and (top in (EXPORT_RECORD, "build", _KEPT) or _lists(record, name)):
            return "an export"
    return None


def _lists(record: Path, name: str) -> bool:
    try:
        return name in map(str.lower, json.loads(record.read_bytes())["files"])
    except (ValueError, LookupError, TypeError):  # It is damaged, so any file may be its own.
        return True


def set_aside(directory: Path, names: list[str]) -> str:
    """Moves these files of a sweep or an export into a new folder there, and says so."""
    places = (directory / _KEPT / str(number) for number in itertools.count(1))
    kept = next(place for place in places if not os.path.lexists(place))
    for name in names:
        (kept / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).rename(kept / name)
    return f"These files may hold your own work, and are kept in {kept}: {', '.join(names)}."
