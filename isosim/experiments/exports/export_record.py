"""The file that marks a folder as an export, and holds what `cosim` and `synth` need of it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from isosim.errors import InputError
from isosim.experiments.config.files import read_bytes
from isosim.experiments.config.outputs import EXPORT_RECORD
from isosim.experiments.evaluation.result import Text
from isosim.experiments.exports.export_migrations import migrated
from isosim.models.image import Image

FILE_NAME = EXPORT_RECORD
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class ExportRecord:
    """The content of `isosim-export.json`."""

    version: Literal[1]
    top: str | None
    """None if the export has no Verilog."""
    files: list[str]
    design: dict[str, Any]
    inputs: dict[str, Text]
    """Those of the test bench's own stimulus."""
    notes: list[str]
    image: Image
    digests: dict[str, str]
    """Of each file as it was written, which shows an edit."""
    resources: dict[str, int | float | None]
    """The estimated area."""
    clock_mhz: float | None
    """The estimated clock."""
    energy_uj: float | None = None
    """The estimated energy of the test bench's own run."""
    folder: str | None = None
    """Where the modules of the design's plug-ins were, as a path from the export."""

    def text(self) -> str:
        """As the file holds it."""
        return _FORMAT.dump_json(self).decode() + "\n"


_FORMAT = TypeAdapter[ExportRecord](Annotated[ExportRecord, BeforeValidator(migrated)])


def file_digest(content: bytes) -> str:
    """What `digests` holds for a file."""
    return hashlib.sha256(content).hexdigest()[:16]


def read_record(directory: Path) -> ExportRecord:
    """The record of an export."""
    path = directory / FILE_NAME
    if not path.is_file():
        raise InputError(f"{directory} is not an export: it has no {FILE_NAME}")
    try:
        return _FORMAT.validate_json(read_bytes(path, MAX_BYTES))
    except ValidationError:
        raise InputError(f"{path} is damaged, or is not of format version 1") from None


def read_verilog_record(directory: Path) -> ExportRecord:
    """The record of an export that has Verilog."""
    record = read_record(directory)
    if record.top is None:
        raise InputError(f"{directory} holds no Verilog")
    return record
