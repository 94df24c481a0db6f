"""The plug-ins of this process: where they come from, and how they reach another process."""

import pickle
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from isosim.caches import clear_caches, constant
from isosim.errors import InputError, IsosimError
from isosim.registry.fingerprints import content_digest, digest, source_digest
from isosim.registry.importing import Importer, describe_failure

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

REGISTERED = "a registered plug-in"


class Plugin(str):
    """A plug-in's name, as designs and tables show it, which carries what it names."""

    kind: str
    implementation: object
    fingerprint: str
    """Changes with the plug-in's code, and with the data that the code refers to."""
    source: str | None
    """The digest of its files. None for one that was given as an object."""

    def __new__(
        cls,
        kind: str,
        name: str,
        implementation: object,
        fingerprint: str,
        source: str | None = None,
    ) -> Self:
        plugin = super().__new__(cls, name)
        plugin.kind, plugin.implementation = kind, implementation
        plugin.fingerprint, plugin.source = fingerprint, source
        _notice(kind, fingerprint)
        return plugin

    def __eq__(self, other: object) -> bool:
        """An edited plug-in keeps its name, and must not be served from its old self's caches."""
        edited = isinstance(other, Plugin) and other.fingerprint != self.fingerprint
        return super().__eq__(other) is True and not edited

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)

    @cached_property
    def pickled(self) -> bytes:
        import cloudpickle

        try:
            return bytes(cloudpickle.dumps(self.implementation))
        except Exception as error:
            raise InputError(
                f"{self} cannot be sent to a worker ({error}); name it as module:object"
            ) from None


class Shipped(NamedTuple):
    """A plug-in on its way to another process. An object travels; a module is imported there."""

    kind: str
    name: str
    fingerprint: str
    source: str | None
    pickled: bytes | None


_importer = Importer()
_objects: dict[tuple[str, str], object] = {}
"""What was registered or given as an object, by kind and name."""
_loaded: dict[tuple[str, str | int], Plugin] = {}
"""A plug-in is fingerprinted once for each config, so that all its points agree."""
_received: dict[tuple[str, str], Shipped] = {}
_latest: dict[str, str] = {}
"""The fingerprint of the plug-in of each kind that was loaded last."""


def search_in(folder: Path) -> None:
    """From now on, read plug-ins afresh, and look for their modules in `folder` first."""
    _importer.move_to(folder)
    _loaded.clear()
    _received.clear()


def search_folder() -> Path:
    return _importer.folder


def from_module(kind: str, name: str, target: str) -> Plugin:
    """`target` is `module:object`."""
    if (kind, name) not in _loaded:
        module, implementation = _importer.load(target)
        source = source_digest(module)
        fingerprint = digest(source, content_digest(implementation))
        _loaded[kind, name] = Plugin(kind, name, implementation, fingerprint, source)
    return _loaded[kind, name]


def from_object(kind: str, implementation: object) -> Plugin:
    """Its name ends in its fingerprint, so that two different objects never share one."""
    if (kind, id(implementation)) not in _loaded:
        fingerprint = content_digest(implementation)
        label = getattr(implementation, "__name__", type(implementation).__name__)
        name = f"{label.strip('<>').lower()}@{fingerprint[:8]}"
        _objects[kind, name] = implementation
        plugin = Plugin(kind, name, implementation, fingerprint)
        _loaded[kind, id(implementation)] = _loaded[kind, name] = plugin
    return _loaded[kind, id(implementation)]


def register(kind: str, name: str, implementation: object) -> None:
    _objects[kind, name] = implementation
    _loaded.pop((kind, name), None)


def names(kind: str) -> list[str]:
    registered = [name for one, name in _objects if one == kind and "@" not in name]
    return registered + [point.name.lower() for point in _installed(kind)]


def claims(kind: str, name: str) -> list[str]:
    """A description of each plug-in that has this name."""
    points = [f"the entry point {one.value}" for one in _installed(kind, name)]
    return points + ([REGISTERED] if (kind, name) in _objects else [])


def named(kind: str, name: str) -> Plugin:
    if (kind, name) not in _objects:
        (point,) = _installed(kind, name)
        return from_module(kind, name, f"{point.module}:{point.attr or ''}")
    if (kind, name) not in _loaded:
        implementation = _objects[kind, name]
        _loaded[kind, name] = Plugin(kind, name, implementation, content_digest(implementation))
    return _loaded[kind, name]


def ship(plugin: Plugin) -> Shipped:
    pickled = plugin.pickled if plugin.source is None else None
    return Shipped(plugin.kind, str(plugin), plugin.fingerprint, plugin.source, pickled)


def receive(folder: Path, shipment: Iterable[Shipped]) -> None:
    """Makes the names of another process's plug-ins mean the same here."""
    shipment = list(shipment)
    edited = any(_received.get(one[:2], one)[:4] != one[:4] for one in shipment)
    if edited or folder != _importer.folder:
        search_in(folder)
    for one in shipment:
        if one.pickled is not None and one[:2] not in _received:
            _objects[one[:2]] = implementation = pickle.loads(one.pickled)
            _loaded[one[:2]] = Plugin(one.kind, one.name, implementation, one.fingerprint)
        _received[one[:2]] = one


@contextmanager
def blaming(plugins: Iterable[Plugin]) -> Iterator[None]:
    """Reports an exception as the failure of these plug-ins, if there are any."""
    suspects = ", ".join(plugins)
    try:
        yield
    except (Exception, SystemExit) as error:
        if not suspects or isinstance(error, IsosimError | OSError):
            raise
        raise IsosimError(f"with the plug-in {suspects}: {describe_failure(error)}") from error


def _notice(kind: str, fingerprint: str) -> None:
    """Empties the package's caches when a plug-in may have changed.

    They know a function by its identity, which stays when a notebook redefines what it calls.
    """
    if _latest.setdefault(kind, fingerprint) != fingerprint:
        _latest[kind] = fingerprint
        clear_caches()


def _installed(kind: str, name: str | None = None) -> list["EntryPoint"]:
    points = (one for one in _entry_points() if one.group == f"isosim.{kind}")
    return [one for one in points if name in (None, one.name.lower())]


@constant
def _entry_points() -> list["EntryPoint"]:
    from importlib.metadata import entry_points

    found = entry_points()
    groups = (group for group in found.groups if group.startswith("isosim."))
    return [point for group in groups for point in found.select(group=group)]
