"""The file that marks a folder as an export, and holds what `cosim` and `synth` need of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from isosim.errors import InputError
from isosim.experiments.config.files import read_bytes
from isosim.experiments.evaluation.result import Text
from isosim.models.image import Image
from isosim.models.technologies.area import Area

FILE_NAME = "isosim-export.json"
MAX_BYTES = 200_000_000


@dataclass(frozen=True)
class ExportRecord:
    version: Literal[1]
    top: str | None
    """None if the export has no Verilog."""
    files: list[str]
    design: dict[str, Any]
    inputs: dict[str, Text]
    """Those of the test bench's own stimulus."""
    estimate: Area
    notes: list[str]
    image: Image

    def text(self) -> str:
        return _FORMAT.dump_json(self).decode() + "\n"


_FORMAT = TypeAdapter(ExportRecord)


def read_record(directory: Path) -> ExportRecord:
    path = directory / FILE_NAME
    if not path.is_file():
        raise InputError(f"{directory} is not an export: it has no {FILE_NAME}")
    try:
        return _FORMAT.validate_json(read_bytes(path, MAX_BYTES))
    except ValidationError:
        raise InputError(f"{path} is damaged, or is not of format version 1") from None


def read_verilog_record(directory: Path) -> ExportRecord:
    record = read_record(directory)
    if record.top is None:
        raise InputError(f"{directory} holds no Verilog")
    return record
