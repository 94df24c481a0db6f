"""The Verilog that a user gives for a multiplier or a unit."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from isosim.errors import InputError
from isosim.models.opcodes import REDUCED, width
from isosim.models.reduction import Reduction
from isosim.registry.plugins import LOADER
from isosim.rtl.names import check_top_name

MAX_BYTES = 10_000_000
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_DIRECTIVE = re.compile(
    rf'{_COMMENT}|`include\s*"(?P<included>[^"\n]*)"|(?P<timescale>`timescale[^/]*/\s*\d+\s*\w+)',
    re.DOTALL,
)
"""It also matches comments, so that a directive inside one is passed over."""


class OwnModule(NamedTuple):
    """The user's module for one unit. Its inputs are `start_i`, and the operands from `a_i` on."""

    name: str
    text: str
    """Of its whole file."""
    modulus: int
    reduction: Reduction | None
    """That of its products. None if it has none."""
    outputs: tuple[str, ...]
    """The names of their ports, without `_o`."""

    @property
    def width(self) -> int:
        """That of each operand and result, which is below 2p however wide the registers are."""
        return width(REDUCED, self.modulus)

    @property
    def parameters(self) -> str:
        """As an instance of it sets them."""
        values = [f".WIDTH({self.width})", f".MODULUS({self.width}'h{self.modulus:x})"]
        if self.reduction:
            values.append(f".R_BITS({self.reduction.montgomery_bits})")
            values += [f".FOLDS({self.reduction.folds})"] if self.reduction.folds else []
        return ", ".join(values)


def own_files(modules: Iterable[OwnModule]) -> dict[str, str]:
    """The text of each module's file in an export. A text that several share is there once."""
    texts: dict[str, str] = {}
    first: dict[str, str] = {}
    for name, text, *_ in modules:
        if texts.setdefault(name, text) != text:
            raise InputError(f"units: two different files have a module {name}; rename one")
        first.setdefault(text, name)
    return {
        name: text if first[text] == name else f"// {name} is in {first[text]}.sv.\n"
        for name, text in texts.items()
    }


def module_text(key: str, file: str, module: str) -> str:
    """That of a file, which must define the module, in a form that needs no other file.

    A relative path starts from the plug-ins' folder. `key` is the design key that an error blames.
    """
    check_top_name(module, role=f"{key}: the module's name")
    path = LOADER.folder / file
    text = _self_contained(key, path, [])
    defined = re.findall(r"^\s*(?:\(\*.*?\*\)\s*)?module\s+(\w+)", text, re.MULTILINE)
    if module not in defined:
        found = f"but {', '.join(defined)}" if defined else "nor any other"
        raise InputError(f"{key}: {path} has no module {module}, {found}")
    return text


def _self_contained(key: str, path: Path, includers: list[Path]) -> str:
    """A file's text, with each file that it includes in place, and without a timescale.

    The core's modules have no timescale, and several tools refuse a design in which only some do.
    """
    if path.resolve() in includers:
        return ""  # Files may include each other behind guards.

    def replaced(found: re.Match[str]) -> str:
        if found["included"] is not None:
            included = path.parent / found["included"]
            return _self_contained(key, included, [*includers, path.resolve()])
        return f"/* {found[0][1:]} */" if found["timescale"] else found[0]

    LOADER.note_read(path)  # So that a sweep notices an edit, also where a function names the file.
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{key}: {path} has over {MAX_BYTES:,} bytes")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        origin = f", which {includers[-1].name} includes" if includers else ""
        raise InputError(f"{key}: cannot read {path}{origin}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{key}: {path} is not UTF-8 text") from None
    # An included file may end in a comment, which must not swallow what follows it.
    return _DIRECTIVE.sub(replaced, text) + ("\n" if includers else "")
