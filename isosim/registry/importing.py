"""Imports `module:object`, from a config's folder or from wherever Python finds it."""

import importlib
import pkgutil
import sys
import traceback
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from isosim.errors import InputError
from isosim.registry.fingerprints import is_library_file


class Importer:
    """Imports from one folder, and can forget what it imported there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._earlier: set[str] = set()
        """The modules that the process had before the first plug-in. Empty until then."""

    def load(self, target: str) -> tuple[ModuleType, object]:
        """The module and the object that `module:object` names."""
        name, _, attribute = target.partition(":")
        if not all(word.isidentifier() for word in f"{name}.{attribute}".split(".")):
            raise InputError(f"expected module:object, such as mine:FORMULAS, not {target!r}")
        if not self._earlier:
            self.folder, self._earlier = self.folder.resolve(), set(sys.modules)
            sys.path.append(str(self.folder))  # For imports inside the plug-in's functions.
        module = self._import(name)
        try:
            return module, pkgutil.resolve_name(target)
        except AttributeError:
            raise InputError(f"the module {name} has no {attribute}") from None

    def forget(self) -> None:
        """Unloads the folder's modules, which may be edited or have namesakes in the next one."""
        if self._earlier:
            for name in list(filter(self._is_local, sys.modules.keys() - self._earlier)):
                del sys.modules[name]
            if str(self.folder) in sys.path:
                sys.path.remove(str(self.folder))

    def _import(self, name: str) -> ModuleType:
        importlib.invalidate_caches()
        top = name.partition(".")[0]
        local = PathFinder.find_spec(top, [str(self.folder)])
        if local and local.origin and top in sys.modules and not self._is_local(top):
            raise InputError(f"{local.origin} has the name of another module; rename it")
        # Cached bytecode would hide an edit that keeps a file's size and second.
        setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        sys.path.insert(0, str(self.folder))
        try:
            return importlib.import_module(name)
        except (Exception, SystemExit) as error:
            if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
                hint = "; leave out .py" if name.endswith(".py") else ""
                where = f"in {self.folder} or on Python's path"
                raise InputError(f"there is no module {name} {where}{hint}") from None
            raise InputError(f"{name} fails to import: {describe_failure(error)}") from None
        finally:
            sys.path.remove(str(self.folder))
            sys.dont_write_bytecode = setting

    def _is_local(self, name: str) -> bool:
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or name.partition(".")[0] == "isosim":
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
        own = self.folder.joinpath(*name.split("."))
        return any(own in (place.with_suffix(""), place.parent) for place in map(Path, places))


def describe_failure(error: BaseException) -> str:
    """The exception, and the last line of the user's own code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library_file(frame.filename)]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"
