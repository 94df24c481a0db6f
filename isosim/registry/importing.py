"""Imports `module:object`, from a config's folder or from wherever Python finds it."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from isosim.errors import InputError
from isosim.registry.fingerprints import is_library_file


class Importer:
    def __init__(self) -> None:
        self.folder = Path()
        self._path_entry: str | None = None
        self._earlier: set[str] = set()
        """The modules that were imported before any plug-in."""

    def move_to(self, folder: Path) -> None:
        """Forgets the old folder's modules: they may have been edited, or have namesakes here."""
        if self._path_entry is not None:
            for name in list(filter(self._is_local, sys.modules.keys() - self._earlier)):
                del sys.modules[name]
            if self._path_entry in sys.path:
                sys.path.remove(self._path_entry)
        self.folder, self._path_entry = folder.resolve(), None

    def load(self, target: str) -> tuple[ModuleType, object]:
        name, _, attribute = target.partition(":")
        if not all(word.isidentifier() for word in f"{name}.{attribute}".split(".")):
            raise InputError(f"expected module:object, such as mine:FORMULAS, not {target!r}")
        with self._searching():
            module = self._import(name)
        try:
            return module, reduce(getattr, attribute.split("."), module)
        except AttributeError:
            raise InputError(f"the module {name} has no {attribute}") from None

    def _import(self, name: str) -> ModuleType:
        top = name.partition(".")[0]
        local = PathFinder.find_spec(top, [str(self.folder)])
        if local and local.origin and top in sys.modules and not self._is_local(top):
            raise InputError(f"{local.origin} has the name of another module; rename it")
        try:
            return importlib.import_module(name)
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
                hint = "; leave out .py" if name.endswith(".py") else ""
                where = f"in {self.folder} or on Python's path"
                raise InputError(f"there is no module {name} {where}{hint}") from None
            raise InputError(f"{name} fails to import: {describe_failure(error)}") from None

    @contextmanager
    def _searching(self) -> Iterator[None]:
        """The folder comes first during the import, and last for imports inside functions."""
        if self._path_entry is None:
            self.folder = self.folder.resolve()
            self._path_entry, self._earlier = str(self.folder), set(sys.modules)
            sys.path.append(self._path_entry)
        importlib.invalidate_caches()
        # Cached bytecode would hide an edit that keeps a file's size and second.
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path.insert(0, self._path_entry)
        try:
            yield
        finally:
            sys.path.remove(self._path_entry)
            sys.dont_write_bytecode = setting

    def _is_local(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or name.partition(".")[0] == "isosim":
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
        own = self.folder.joinpath(*name.split("."))
        return any(own in (Path(one).with_suffix(""), Path(one).parent) for one in places)


def describe_failure(error: BaseException) -> str:
    """The exception, and the last line of the user's own code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [one for one in frames if not is_library_file(one.filename)]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"
