"""A user's own multiplier in Verilog: its text, and the products that the test bench tries."""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

from isosim.errors import InputError
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.rtl.names import check_top_name

MAX_BYTES = 10_000_000
_RANDOM_TRIALS = 12
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_DIRECTIVE = re.compile(
    rf'{_COMMENT}|`include\s*"(?P<included>[^"\n]*)"|(?P<timescale>`timescale[^/]*/\s*\d+\s*\w+)',
    re.DOTALL,
)
"""It also matches comments, so that a directive inside one is passed over."""


class Trial(NamedTuple):
    """Two operands below 2p, and their Montgomery product."""

    left: int
    right: int
    product: int


def verilog_text(figures: MultiplierFigures) -> str:
    """That of its file, which must define its module, in a form that needs no other file."""
    module, path = str(figures.module), Path(str(figures.verilog))
    check_top_name(module, role="multiplier: the module's name")
    text = _self_contained(path, [])
    defined = re.findall(r"^\s*(?:\(\*.*?\*\)\s*)?module\s+(\w+)", text, re.MULTILINE)
    if module not in defined:
        found = f"but {', '.join(defined)}" if defined else "nor any other"
        raise InputError(f"multiplier: {path} has no module {module}, {found}")
    return text


def _self_contained(path: Path, includers: list[Path]) -> str:
    """A file's text, with each file that it includes in place, and without a timescale.

    The core's modules have no timescale, and several tools refuse a design in which only some do.
    """
    if path.resolve() in includers:
        return ""  # Files may include each other behind guards.

    def replaced(found: re.Match[str]) -> str:
        if found["included"] is not None:
            return _self_contained(path.parent / found["included"], [*includers, path.resolve()])
        return f"/* {found[0][1:]} */" if found["timescale"] else found[0]

    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"multiplier: {path} has over {MAX_BYTES:,} bytes")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        origin = f", which {includers[-1].name} includes" if includers else ""
        raise InputError(f"multiplier: cannot read {path}{origin}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"multiplier: {path} is not UTF-8 text") from None
    # An included file may end in a comment, which must not swallow what follows it.
    return _DIRECTIVE.sub(replaced, text) + ("\n" if includers else "")


def trials(p: int, montgomery_bits: int) -> list[Trial]:
    """Random operands and those at the edges. No two products in a row are equal."""
    radix, random = 1 << montgomery_bits, Random(0)
    drawn = [(random.randrange(2 * p), random.randrange(2 * p)) for _ in range(_RANDOM_TRIALS)]
    edges = [(2 * p - 1, 2 * p - 1), (0, p + 1), (p, p), (1, 1), (p - 1, 2 * p - 1)]
    found: list[Trial] = []
    for left, right in (*drawn, *edges):
        product = (left * right + left * right * pow(-p, -1, radix) % radix * p) // radix
        # One that is already at the output, as 0 may be after a reset, would seem to come early.
        if product != (found[-1].product if found else 0):
            found.append(Trial(left, right, product))
    return found
