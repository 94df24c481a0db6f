"""What isosim needs to know of a Liberty file. Yosys and OpenSTA read the rest."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

from isosim.caches import cached
from isosim.errors import InputError

MAX_BYTES = 500_000_000
_NAME = r'\s*\(\s*"?([^")\s]+)"?\s*\)'
_PIN = r"\(?\w+\)?"
_NAND = re.compile(
    rf"\(?(!\({_PIN}[ &*]{_PIN}\)"  # !(A & B)
    rf"|\({_PIN}[ &*]{_PIN}\)'"  # (A B)'
    r"|\(?!\w+\)?[|+]\(?!\w+\)?)\)?"  # !A | !B
)


class Library(NamedTuple):
    """A library of standard cells."""

    family: str
    """Its name and a digest of its file, so that another corner or version is another family."""
    gate_area: float | None
    """Of its smallest two-input NAND, in µm², if it has one."""


def read_library(path: Path) -> Library:
    """The library in a file, which is read again only after it has changed."""
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        return _read(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@cached(8)
def _read(path: Path, _modified: int, _size: int) -> Library:
    data = path.read_bytes()
    text = re.sub(r"/\*.*?\*/", "", data.decode("latin-1"), flags=re.DOTALL)
    name = re.search(rf"\blibrary{_NAME}", text)
    if name is None:
        raise InputError(f"{path} is not a Liberty file as plain text: it has no `library (NAME)`")
    cells = re.split(r"\bcell\s*\(", text)[1:]
    areas = (
        re.search(r'\barea\s*:\s*"?([\d.]+(e[+-]?\d+)?)', cell) for cell in filter(_is_nand, cells)
    )
    smallest = min((float(area[1]) for area in areas if area), default=None)
    return Library(f"{name[1]}@{hashlib.sha256(data).hexdigest()[:8]}", smallest)


def _is_nand(cell: str) -> bool:
    functions = re.findall(r'\bfunction\s*:\s*"([^"]*)"', cell)
    # A space between two pins means "and". Any other space means nothing.
    compact = [
        re.sub(r" *([&*|+]) *|(?<=[(!]) +| +(?=\))", r"\1", text.strip()) for text in functions
    ]
    return len(compact) == 1 and _NAND.fullmatch(compact[0]) is not None
