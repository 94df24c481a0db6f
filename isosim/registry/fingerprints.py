"""Digests that change when a plug-in does: of its files, and of the code and data in memory.

Files alone would miss a notebook's cell, and a module that was edited after its import.
"""

import dataclasses
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from isosim.caches import constant

_ATOMS = (type(None), bool, float, complex, str, bytes)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def is_library_file(file: str) -> bool:
    """Whether it belongs to Python, to an installed package or to isosim."""
    return file.startswith(("<frozen", *_library_folders()))


@constant
def _library_folders() -> tuple[str, ...]:
    import site
    import sysconfig

    folders = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    return tuple(str(Path(one) / "_")[:-1] for one in (*folders, str(Path(__file__).parent.parent)))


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
        files.update(one for folder in folders for one in folder.rglob("*.py"))
    else:
        finder = ModuleFinder([str((folders or [Path(file)])[0].parent)], excludes=["isosim"])
        try:
            finder.import_hook(module.__name__)
        except (ImportError, SyntaxError, AttributeError):  # It cannot follow namespace packages.
            files.update(Path(file).parent.glob("*.py"))
        found = (getattr(one, "__file__", None) for one in finder.modules.values())
        files.update(Path(one) for one in found if one)
    return digest(*(one.read_bytes() for one in sorted(files)))


def content_digest(value: object) -> str:
    """Follows the user's functions and classes into all that they refer to, up to libraries."""
    hashed, waiting, seen = hashlib.sha256(), [value], dict[int, tuple[int, object]]()
    while waiting:
        one = waiting.pop()
        if type(one) is int:
            text = hex(one)
        elif type(one) in _ATOMS:
            text = repr(one)
        elif id(one) in seen and not isinstance(one, tuple | frozenset | CodeType):
            text = f"again {seen[id(one)][0]}"
        else:
            # Holding the object keeps its id from being used again.
            if not isinstance(one, tuple | frozenset | CodeType):
                seen[id(one)] = len(seen), one
            parts = list(_parts(one))
            waiting += parts
            text = f"{type(one).__qualname__} of {len(parts)}"
        hashed.update(text.encode() + b"\n")
    return hashed.hexdigest()


def _parts(value: Any) -> Iterator[object]:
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
