"""Digests that change when a plug-in does: of its files, and of the code and data in memory."""

import dataclasses
import hashlib
import io
import os
import pickle
import site
import sys
import sysconfig
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from isosim.caches import cached

_LIBRARIES = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
_PACKAGE = str(Path(__file__).parents[1])
_LIBRARY_FOLDERS = tuple(f"{Path(path)}{os.sep}" for path in (*_LIBRARIES, _PACKAGE))


def digest(*parts: object) -> str:
    """The SHA-256 of plain data, by its `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cached(None)
def file_digest(path: Path) -> str:
    """Of a file as it was when first asked for since a plug-in was loaded. It may be missing."""
    is_readable = os.access(path, os.R_OK) and path.is_file()
    return hashlib.sha256(path.read_bytes()).hexdigest() if is_readable else ""


def is_library_file(file: str) -> bool:
    """Whether it belongs to Python, to an installed package or to isosim."""
    return file.startswith(("<frozen", *_LIBRARY_FOLDERS))


def source_digest(module: ModuleType) -> str:
    """Covers an installed module's package, or else the neighbours that the module imports."""
    from modulefinder import ModuleFinder

    file = getattr(module, "__file__", None) or ""
    package = list(getattr(sys.modules[module.__name__.partition(".")[0]], "__path__", ()))
    files = {Path(file)}
    if is_library_file(file):
        files.update(path for folder in package for path in Path(folder).rglob("*.py"))
    elif file:
        finder = ModuleFinder([str(Path((package or [file])[0]).parent)], excludes=["isosim"])
        try:
            finder.import_hook(module.__name__)
        except (ImportError, SyntaxError, AttributeError):  # It cannot follow namespace packages.
            files.update(Path(file).parent.glob("*.py"))
        files.update(Path(vars(found)["__file__"] or "") for found in finder.modules.values())
    return digest(*(path.read_bytes() for path in sorted(files) if path.is_file()))


def content_digest(value: object) -> str:
    """Follows the user's functions and classes into all that they refer to, up to libraries."""
    stream = io.BytesIO()
    _ContentPickler(stream, protocol=4).dump(value)
    return hashlib.sha256(stream.getvalue()).hexdigest()


class _ContentPickler(pickle.Pickler):
    """Lets pickle do the walk. What it writes is only hashed, and could not be loaded."""

    def persistent_id(self, value: object) -> list[str] | None:
        """The order of a set differs from one process to the next."""
        return sorted(map(content_digest, value)) if isinstance(value, set | frozenset) else None

    def reducer_override(self, value: object) -> Any:
        """Anything but plain data is written as a bare object whose state is its content."""
        return NotImplemented if value is object else (object, (), _content(value))


def _content(value: Any) -> object:
    """What a result can depend on. File names and line numbers change with each run of a cell."""
    # A lambda or a prompt's function has no source text of its own.
    if isinstance(value, CodeType):
        return value.co_code, value.co_consts, value.co_names
    if isinstance(value, FunctionType):
        captured = [cell.cell_contents for cell in value.__closure__ or () if cell != type(cell)()]
        if is_library_file(value.__code__.co_filename):
            return value.__module__, value.__qualname__, captured
        used = _members(value.__globals__, _names(value.__code__))
        defaults = value.__defaults__, value.__kwdefaults__
        return value.__code__, captured, used, defaults, _members(vars(value))
    if isinstance(value, ModuleType | type):
        home = value.__module__ if isinstance(value, type) else value.__name__
        file = getattr(sys.modules.get(home), "__file__", None) or ""
        if home.partition(".")[0] in sys.stdlib_module_names or is_library_file(file):
            return home, value.__name__
        return value.__name__, getattr(value, "__bases__", ()), _members(vars(value))
    if isinstance(value, property) or hasattr(value, "__wrapped__"):
        return value.fget if isinstance(value, property) else value.__wrapped__
    if dataclasses.is_dataclass(value):  # Its fields, without what it has cached.
        return type(value), [getattr(value, part.name, None) for part in dataclasses.fields(value)]
    try:
        return type(value), value.__reduce_ex__(4)
    except Exception:  # A lock or an open file, which is no part of a result.
        return type(value)


def _members(namespace: Any, names: set[str] | None = None) -> dict[str, object]:
    """The members with these names, or all, without Python's own such as `__file__`."""
    found = sorted(namespace.keys() if names is None else names & namespace.keys())
    own = (name for name in found if name[:2] != "__" or isinstance(namespace[name], FunctionType))
    return {name: namespace[name] for name in own}


def _names(code: CodeType) -> set[str]:
    inner = (_names(literal) for literal in code.co_consts if isinstance(literal, CodeType))
    return set(code.co_names).union(*inner)
