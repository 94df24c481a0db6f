"""Digests that change when a plug-in does: of its files, and of the code and data in memory.

Files alone would miss a notebook's cell, and a module that was edited after its import. A pickle
would not do either: its bytes hold line numbers, and a random tag for each of a notebook's classes.
"""

import dataclasses
import hashlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from isosim.caches import constant

_ATOMS = (type(None), bool, int, float, complex, str, bytes)


def digest(*parts: object) -> str:
    """The SHA-256 of plain data, by its `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def is_library_file(file: str) -> bool:
    """Whether it belongs to Python, to an installed package or to isosim."""
    return file.startswith(("<frozen", *_library_folders()))


@constant
def _library_folders() -> tuple[str, ...]:
    import site
    import sysconfig

    folders = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    package = str(Path(__file__).parent.parent)
    return tuple(f"{Path(folder)}{os.sep}" for folder in (*folders, package))


def source_digest(module: ModuleType) -> str:
    """Covers an installed module's package, or else the neighbours that the module imports."""
    from modulefinder import ModuleFinder

    top = sys.modules[module.__name__.partition(".")[0]]
    file = getattr(module, "__file__", None)
    if file is None or not Path(file).is_file():
        return digest()
    files = {Path(file)}
    folders = [Path(folder) for folder in getattr(top, "__path__", ())]
    if is_library_file(file):
        files.update(path for folder in folders for path in folder.rglob("*.py"))
    else:
        finder = ModuleFinder([str((folders or [Path(file)])[0].parent)], excludes=["isosim"])
        try:
            finder.import_hook(module.__name__)
        except (ImportError, SyntaxError, AttributeError):  # It cannot follow namespace packages.
            files.update(Path(file).parent.glob("*.py"))
        found = (getattr(neighbour, "__file__", None) for neighbour in finder.modules.values())
        files.update(Path(path) for path in found if path)
    return digest(*(path.read_bytes() for path in sorted(files)))


def content_digest(value: object) -> str:
    """Follows the user's functions and classes into all that they refer to, up to libraries."""
    hashed, waiting = hashlib.sha256(), [value]
    # By identity: its place in the order of visits, and the object, so that its id is not reused.
    seen: dict[int, tuple[int, object]] = {}
    while waiting:
        current = waiting.pop()
        if type(current) in _ATOMS:
            text = hex(current) if type(current) is int else repr(current)
        elif id(current) in seen:
            place, _ = seen[id(current)]
            text = f"again {place}"
        else:
            # Whether two equal constants are one object is an accident of compilation.
            if not isinstance(current, tuple | frozenset | CodeType):
                seen[id(current)] = len(seen), current
            parts = list(_parts(current))
            waiting += parts
            text = f"{type(current).__qualname__} of {len(parts)}"
        hashed.update(text.encode() + b"\n")
    return hashed.hexdigest()


def _parts(value: Any) -> Iterator[object]:
    """What a value is made of, as far as a result can depend on it."""
    if type(value) in (tuple, list):
        yield from value
    elif type(value) is dict:
        yield from value.items()
    elif isinstance(value, set | frozenset):
        yield from sorted(map(content_digest, value))
    elif isinstance(value, CodeType):
        yield from (value.co_code, value.co_consts, value.co_names)
    elif isinstance(value, FunctionType):
        yield from _function_parts(value)
    elif isinstance(value, ModuleType | type):
        yield from _namespace_parts(value)
    elif isinstance(value, property):
        yield value.fget
    elif hasattr(value, "__wrapped__"):
        yield value.__wrapped__
    elif dataclasses.is_dataclass(value):
        yield type(value)
        yield from (getattr(value, field.name, None) for field in dataclasses.fields(value))
    else:
        yield from _pickled_parts(value)


def _function_parts(function: FunctionType) -> Iterator[object]:
    yield function.__qualname__
    yield [cell.cell_contents for cell in function.__closure__ or () if cell != type(cell)()]
    if is_library_file(function.__code__.co_filename):
        yield function.__module__
        return
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    yield from (item for item in vars(function).items() if not item[0].startswith("__"))
    names = sorted(set(_names(function.__code__)) & function.__globals__.keys())
    yield from (function.__globals__[name] for name in names if not name.startswith("__"))


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for literal in code.co_consts:
        if isinstance(literal, CodeType):
            yield from _names(literal)


def _namespace_parts(owner: ModuleType | type) -> Iterator[object]:
    home = owner.__module__ if isinstance(owner, type) else owner.__name__
    yield owner.__name__
    file = getattr(sys.modules.get(home), "__file__", None)
    if home.partition(".")[0] in sys.stdlib_module_names or (file and is_library_file(file)):
        yield home
        return
    yield getattr(owner, "__bases__", ())
    for name, member in sorted(vars(owner).items()):
        if isinstance(member, FunctionType) or not name.startswith("__"):
            yield name, member


def _pickled_parts(value: object) -> Iterator[object]:
    yield type(value)
    try:
        recipe = value.__reduce_ex__(4)
    except Exception:  # A lock or an open file, which is no part of a result.
        return
    for part in [recipe] if isinstance(recipe, str) else recipe:
        yield list(part) if isinstance(part, Iterator) else part
