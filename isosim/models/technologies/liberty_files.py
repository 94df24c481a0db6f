"""Parses Liberty files, and joins them into the one plain file that Yosys and OpenSTA read.

This file imports nothing of isosim, because an export has a copy of it for `make synth`:

    python3 liberty_files.py OUTPUT FILES PATTERNS

FILES lists the library's files, and PATTERNS the cells to leave out, one on each line.
"""

import gzip
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from libparse import LibertyParser  # Yosys's own parser, from PyPI's lln-libparse.

MAX_BYTES = 500_000_000
_GZIP_MAGIC = b"\x1f\x8b"
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
_EXPRESSIONS = ("function", "three_state", "when", "next_state", "clear", "preset")
"""Attributes that are text even if they are 0 or 1."""
_COMMON = ("time_unit", "voltage_unit", "leakage_power_unit", "capacitive_load_unit", "nom_voltage")


class Node(NamedTuple):
    """A group, as `cell (name) {...}`, or an attribute, as `area : 4` or `index_1 ("1, 2")`."""

    kind: str
    value: str
    arguments: list[str]
    children: list["Node"]

    def groups(self, *kinds: str) -> list["Node"]:
        """Its children of these kinds."""
        return [child for child in self.children if child.kind in kinds]

    def attributes(self) -> dict[str, str]:
        """The text of each child. That of one with parentheses is joined with commas."""
        return {child.kind: child.value or ",".join(child.arguments) for child in self.children}


class LibertyFile(NamedTuple):
    """One file of a library."""

    path: Path
    data: bytes
    """Unpacked, if the file is gzipped."""
    library: Node


def parse_files(paths: Sequence[Path]) -> list[LibertyFile]:
    """The parts of one library. What is wrong with one is a ValueError that names it."""
    files = [_parse(path) for path in paths]
    first, owners = files[0].library.attributes(), dict[str, LibertyFile]()
    for file in files:
        for name, value in file.library.attributes().items():
            if name in _COMMON and value.lower() != first.get(name, value).lower():
                raise ValueError(f"{paths[0]} and {file.path} differ in their {name}")
        for cell in file.library.groups("cell"):
            if (owner := owners.setdefault(name := "".join(cell.arguments), file)) is not file:
                raise ValueError(f"{owner.path} and {file.path} both have a cell {name}")
    return files


def _parse(path: Path) -> LibertyFile:
    try:
        with path.open("rb") as file:
            is_gzipped = file.peek(2).startswith(_GZIP_MAGIC)
            data = (gzip.GzipFile(fileobj=file) if is_gzipped else file).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
    # The parser takes only ASCII from a real file, and ends the process if that has no group.
    with tempfile.TemporaryFile() as plain:
        plain.write(data.decode("ascii", "ignore").encode() + b"\nend () {}\n")
        plain.seek(0)
        try:
            parser = LibertyParser(plain)
        except RuntimeError as error:
            reason = " ".join(str(error).split())
            raise ValueError(f"{path} is not a Liberty file, or is damaged: {reason}") from None
    library = _node(parser.ast)
    if library.kind != "library" or not library.arguments:
        raise ValueError(f"{path} is not a Liberty file: it has no `library (NAME)`")
    return LibertyFile(path, data, library)


def _node(parsed: Any) -> Node:
    arguments = [text.strip('"') for text in parsed.args]
    return Node(parsed.id, parsed.value.strip('" '), arguments, [*map(_node, parsed.children)])


def located(name: str) -> Path:
    """A file whose name may start with $PDK_ROOT, where the open PDKs are installed."""
    root = os.environ.get("PDK_ROOT") or "$PDK_ROOT"
    return Path(root + name.removeprefix("$PDK_ROOT") if name.startswith("$PDK_ROOT/") else name)


def is_left_out(cell: str, patterns: Sequence[str]) -> bool:
    """Whether a cell's name matches one of the patterns, in which * stands for any text."""
    return any(fnmatchcase(cell, pattern) for pattern in patterns)


def joined(paths: Sequence[Path], leave_out: Sequence[str]) -> str:
    """One library with the first file's settings, and with the cells of all that are not left out.

    Every expression is in quotes, without which Yosys 0.23 stops.
    """
    libraries = [file.library for file in parse_files(paths)]
    settings, cells = [f'library ("{libraries[0].arguments[0]}") {{'], list[str]()
    for number, library in enumerate(libraries):
        # Two files may each have a template of one name, with other indices.
        templates = [node for node in library.children if node.kind.endswith("_template")]
        names = [name for template in templates for name in template.arguments]
        renamed = {name: f"{name}_file{number}" for name in names} if number else {}
        for node in templates if number else library.children:
            settings += () if node.kind == "cell" else _lines(node, renamed)
        for cell in library.groups("cell"):
            # The parser drops a bus's indices, and synthesis takes no cell with a bus anyway.
            if not is_left_out("".join(cell.arguments), leave_out) and not cell.groups("bus"):
                cells += _lines(cell, renamed)
    return "\n".join([*settings, *cells, "}\n"])


def _lines(node: Node, renamed: Mapping[str, str]) -> Iterator[str]:
    def written(text: str) -> str:
        return text if _NUMBER.fullmatch(text) and node.kind not in _EXPRESSIONS else f'"{text}"'

    inside = ", ".join(written(renamed.get(text, text)) for text in node.arguments)
    if node.value:
        yield f"{node.kind} : {written(node.value)};"
    elif node.children or node.kind in ("cell", "pin") or node.kind.endswith("_template"):
        yield f"{node.kind} ({inside}) {{"
        for child in node.children:
            yield from _lines(child, renamed)
        yield "}"
    elif inside:
        yield f"{node.kind} ({inside});"


if __name__ == "__main__":
    listed, left_out = (Path(name).read_text("utf-8").splitlines() for name in sys.argv[2:])
    library_text = joined([*map(located, listed)], left_out)
    Path(sys.argv[1]).unlink(missing_ok=True)  # It may be a link to the library itself.
    Path(sys.argv[1]).write_text(library_text, "ascii")
