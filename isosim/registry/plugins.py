"""A user's own code, and where it is loaded from."""

import importlib
import os
import pickle
import pkgutil
import sys
import traceback
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from isosim.caches import clear_caches, constant
from isosim.errors import InputError, IsosimError
from isosim.registry.fingerprints import (
    content_digest,
    digest,
    file_digest,
    is_library_file,
    source_digest,
)


class Plugin(str):
    """A plug-in's name, as designs and tables show it, which carries what it names."""

    implementation: object
    fingerprint: str
    """Changes with the plug-in's code, and with the data that the code refers to."""
    source: str | None = None
    """The digest of its files. None for one that was given as an object."""

    def __eq__(self, other: object) -> bool:
        """An edited plug-in keeps its name, and must not be served from its old self's caches."""
        edited = isinstance(other, Plugin) and other.fingerprint != self.fingerprint
        return super().__eq__(other) is True and not edited

    __ne__, __hash__ = object.__ne__, str.__hash__

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """A copy in a result or a table is the name alone."""
        return str, (str(self),)

    @cached_property
    def pickled(self) -> bytes:
        """For `Loader.from_pickle`, in a worker that cannot import it."""
        import cloudpickle

        try:
            return bytes(cloudpickle.dumps((str(self), self.implementation, self.fingerprint)))
        except Exception as error:
            cure = "name it as module:object"
            raise InputError(f"{self} cannot be sent to a worker ({error}); {cure}") from None


class Loader:
    """Loads each plug-in once for one config, so that all its points agree."""

    def __init__(self) -> None:
        self.folder, self.reading = Path(), ""
        self._loaded: dict[object, Plugin] = {}
        self._earlier: set[str] = set()
        """The modules that the process had before this config's first import. Empty until then."""
        self.files_read: dict[str, str] = {}
        """The digest of each file that this config's plug-ins opened, by its path from `folder`."""
        self._packages: set[str] = set()
        """Those that plug-ins were imported from, which tells an installed one from a library."""

    def start(self, folder: Path, reading: str | None = None) -> None:
        """Reads plug-ins afresh, from `folder` first. A worker passes its sender's `reading`."""
        if reading == self.reading and folder == self.folder:
            return
        if self._earlier:  # The last folder's modules may be edited, or have namesakes in this one.
            for name in list(filter(self._is_local, sys.modules.keys() - self._earlier)):
                del sys.modules[name]
            with suppress(ValueError):
                sys.path.remove(str(self.folder))
        self.folder, self.reading = folder.resolve(), reading or uuid.uuid4().hex
        self._loaded, self._earlier, self.files_read = {}, set(), {}

    def note_read(self, path: Path) -> None:
        """Counts a file among those that the plug-ins' results rest on. It may be missing."""
        self.files_read.setdefault(os.path.relpath(path, self.folder), file_digest(path))

    def has_changed(self, files_read: Mapping[str, str]) -> bool:
        """Whether a file differs from what an earlier reading of the config found."""
        return any(file_digest(self.folder / name) != then for name, then in files_read.items())

    def is_plug_in_running(self, innermost: FrameType) -> bool:
        """Whether the stack has a user's code above the last call that isosim made."""
        has_own_code = False
        for frame, _ in traceback.walk_stack(innermost):
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package == "isosim":
                return has_own_code
            if package in self._packages or not is_library_file(frame.f_code.co_filename):
                has_own_code = True
        return False

    def from_object(self, implementation: object, name: str | None = None) -> Plugin:
        """Without a `name` it is called after its fingerprint, which no other object shares."""
        if (key := (name, id(implementation))) not in self._loaded:
            fingerprint = content_digest(implementation)
            label = getattr(implementation, "__name__", type(implementation).__name__)
            name = name or f"{label.strip('<>').lower()}@{fingerprint[:8]}"
            self._keep(key, name, implementation, fingerprint)
        return self._loaded[key]

    def from_pickle(self, pickled: bytes) -> Plugin:
        """The plug-in whose `pickled` another process has sent."""
        return self._loaded.get(pickled) or self._keep(pickled, *pickle.loads(pickled))

    def from_module(self, target: str, name: str) -> Plugin:
        """The plug-in `name`, imported from `target`, which is `module:object`."""
        if (key := (name, target)) not in self._loaded:
            module, _, attribute = target.partition(":")
            if not all(word.isidentifier() for word in f"{module}.{attribute}".split(".")):
                raise InputError(f"expected module:object, such as mine:FORMULAS, not {target!r}")
            self._packages.add(module.partition(".")[0])
            source = source_digest(self._import(module))
            try:
                found = pkgutil.resolve_name(target)
            except AttributeError:
                raise InputError(f"the module {module} has no {attribute}") from None
            self._keep(key, name, found, digest(source, content_digest(found))).source = source
        return self._loaded[key]

    def _keep(self, key: object, name: str, implementation: object, fingerprint: str) -> Plugin:
        clear_caches()  # They know a function by its identity, and not by what it calls.
        _watch_files()
        plugin = self._loaded[key] = Plugin(name)
        plugin.implementation, plugin.fingerprint = implementation, fingerprint
        return plugin

    def _import(self, name: str) -> ModuleType:
        if not self._earlier:
            self.folder, self._earlier = self.folder.resolve(), set(sys.modules)
            sys.path.append(str(self.folder))  # For imports inside the plug-in's functions.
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
            raise InputError(f"{name} fails to import: {_describe(error)}") from None
        finally:
            sys.path.remove(str(self.folder))
            sys.dont_write_bytecode = setting

    def _is_local(self, name: str) -> bool:
        """Whether the module of this name was imported from the folder."""
        spec = getattr(sys.modules[name], "__spec__", None)
        if spec is None or name.partition(".")[0] == "isosim":
            return False
        places = [spec.origin] if spec.has_location else spec.submodule_search_locations or ()
        own = self.folder.joinpath(*name.split("."))
        return any(own in (place.with_suffix(""), place.parent) for place in map(Path, places))


LOADER = Loader()


@constant
def _watch_files() -> None:
    """Notes each file that a plug-in reads, as no fingerprint of its code can cover that."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_WRONLY:
            return
        # The interpreter itself opens a source file for a traceback, and then there is no caller.
        caller = sys._getframe().f_back
        if caller and LOADER.is_plug_in_running(caller):
            path = Path(os.fsdecode(arguments[0])).absolute()
            if not is_library_file(str(path)) and path.suffix != ".pyc":
                LOADER.note_read(path)

    sys.addaudithook(note)


@contextmanager
def blaming(plugins: Iterable[Plugin]) -> Iterator[None]:
    """Reports an exception as the failure of these plug-ins, if there are any."""
    suspects = ", ".join(plugins)
    try:
        yield
    except (Exception, SystemExit) as error:
        if not suspects or isinstance(error, IsosimError | OSError):
            raise
        raise IsosimError(f"with the plug-in {suspects}: {_describe(error)}") from error


def _describe(error: BaseException) -> str:
    """The exception, and the last line of the user's own code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library_file(frame.filename)]
    place = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{place}"
