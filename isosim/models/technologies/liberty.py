"""What isosim needs to know of a Liberty file. Yosys and OpenSTA read the rest."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from isosim.caches import cached
from isosim.errors import InputError

MAX_BYTES = 500_000_000
_NAME = r'\s*\(\s*"?([^")\s]+)"?\s*\)'
_AREA = re.compile(r'\barea\s*:\s*"?([\d.]+(e[+-]?\d+)?)')
_PIN = r"\(?\w+\)?"
_BUFFER = re.compile(_PIN)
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
    buffer_name: str | None
    """Of its smallest buffer, if it has one."""
    cell_names: frozenset[str]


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
    parts = re.split(rf"\bcell{_NAME}", text)
    cells = dict(zip(parts[1::2], parts[2::2], strict=True))
    nand, buffer = _smallest(cells, _NAND), _smallest(cells, _BUFFER)
    return Library(
        family=f"{name[1]}@{hashlib.sha256(data).hexdigest()[:8]}",
        gate_area=nand.area if nand else None,
        buffer_name=buffer.name if buffer else None,
        cell_names=frozenset(cells),
    )


class _Gate(NamedTuple):
    area: float
    name: str


def _smallest(cells: Mapping[str, str], function: re.Pattern[str]) -> _Gate | None:
    """Of the cells, given as texts by name, whose only output always has this function."""
    gates = []
    for name, text in cells.items():
        outputs = re.findall(r'\bfunction\s*:\s*"([^"]*)"', text)
        area = _AREA.search(text)
        is_plain = len(outputs) == 1 and not re.search(r"\b(three_state|ff|latch)\b", text)
        if area and is_plain and function.fullmatch(_without_spaces(outputs[0])):
            gates.append(_Gate(float(area[1]), name))
    return min(gates, default=None)


def _without_spaces(function: str) -> str:
    """A space stays only where it stands for AND."""
    return re.sub(r" *([&*|+]) *|(?<=[(!]) +| +(?=\))", r"\1", function.strip())
