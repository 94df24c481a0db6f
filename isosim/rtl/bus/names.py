"""Gives an export's modules and C names a prefix, so that several fit into one system."""

import re
import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from isosim.errors import InputError
from isosim.rtl.names import DEFAULT_TOP

_C_NAME = re.compile(r"\b(?:isosim|ISOSIM|crypto|CRYPTO)_\w+\b(?!\.[ch]\b)")
_C_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
_PLATFORM = "isosim_read", "isosim_write"
_SHORT_NAMES = """
#ifndef ISOSIM_LONG_NAMES
/* The short names can mean only one driver in a file of C. */
#if defined(ISOSIM_SHORT_NAMES) && ISOSIM_SHORT_NAMES != {number}
#error "To include the headers of several drivers, first define ISOSIM_LONG_NAMES."
#else
#define ISOSIM_SHORT_NAMES {number}
{aliases}#endif
#endif
"""


def with_prefixes(files: dict[str, str], top: str, prefix: str | None) -> dict[str, str]:
    """An export with a bus. The default `top` is no prefix, and `prefix` is by default `top`."""
    own = "" if top == DEFAULT_TOP else top
    files = files | _with_c_prefix(files, own if prefix is None else prefix, own)
    return _with_module_prefix(files, top) if own else files


def _with_c_prefix(files: Mapping[str, str], prefix: str, platform_prefix: str) -> dict[str, str]:
    """The files of `driver/`, with `prefix` and an underscore before each public name.

    Each header also defines the short names, so a program for one core need not know the prefix.
    The platform's two functions belong to a core and not to a job, and so have their own prefix.
    An empty one changes nothing.
    """
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]{0,99})?", prefix):
        raise InputError(
            f"prefix {prefix!r}: use up to 100 letters, digits and underscores, and no digit first"
        )

    def long(name: str) -> str:
        start = platform_prefix if name in _PLATFORM else prefix
        return f"{start}_{name}" if start else name

    renamed = {}
    for path, text in files.items():
        if not path.startswith("driver/"):
            continue
        renamed[path] = _C_NAME.sub(lambda found: long(found[0]), text)
        if path.endswith(".h"):
            names = dict.fromkeys(_C_NAME.findall(_C_COMMENT.sub("", text)))
            # A header's guard has no short name, as that would hide another driver's header.
            short = (name for name in names if name != long(name) and not name.endswith("_H"))
            aliases = "".join(f"#define {name} {long(name)}\n" for name in short)
            renamed[path] += _SHORT_NAMES.format(
                number=zlib.crc32(prefix.encode()), aliases=aliases
            )
    return renamed


def _with_module_prefix(files: Mapping[str, str], top: str) -> dict[str, str]:
    """An export in which each module `isosim_NAME`, and its file, is `isosim_TOP_NAME`."""
    paths = [PurePosixPath(path) for path in files if path.startswith("rtl/isosim_")]
    names = "|".join(path.stem.removeprefix("isosim_") for path in paths)
    module = re.compile(rf"\bisosim_(?=(?:{names})\b)")
    # The scripts for standard cells take any module with that word in its name for a memory.
    start = f"isosim_{top.replace('_memory', '_Memory')}_"
    return {module.sub(start, path): module.sub(start, text) for path, text in files.items()}
