"""Tells whether two exports have the same Verilog, whatever its comments and its layout."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\])*"|\w+|\S)', re.DOTALL)
"""A comment, which is not captured, or else a string, a word or a sign."""


def verilog_in(export: Path) -> dict[str, str]:
    """The text of each Verilog file of an export, by its path in the export."""
    paths = (*export.glob("*/*.sv"), *export.glob("synth/*.v"))
    return {path.relative_to(export).as_posix(): path.read_text("utf-8") for path in paths}


def verilog_digest(files: Mapping[str, str]) -> str:
    """Of the Verilog that synthesis reads, among an export's texts by their paths."""
    sources = (text for path, text in files.items() if re.fullmatch(r"(rtl|synth)/.*\.s?v", path))
    modules = sorted(" ".join(filter(None, _TOKEN.findall(text))) for text in sources)
    # Without the letter, a spreadsheet would take some digests for numbers.
    return "v" + hashlib.sha256("\n".join(modules).encode()).hexdigest()[:12]
