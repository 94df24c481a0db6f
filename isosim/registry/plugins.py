"""The plug-ins of this process: where they come from, and how they reach another process."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from isosim.caches import clear_caches
from isosim.errors import InputError, IsosimError
from isosim.registry.fingerprints import content_digest, digest, source_digest
from isosim.registry.importing import Importer, describe_failure


class Plugin(str):
    """A plug-in's name, as designs and tables show it, which carries what it names."""

    kind: str
    implementation: object
    fingerprint: str
    """Changes with the plug-in's code, and with the data that the code refers to."""
    source: str | None
    """The digest of its files. None for one that was given as an object."""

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
        """The implementation with all that it refers to, for a worker that cannot import it."""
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


_importer = Importer(Path())
_objects: dict[tuple[str, str], object] = {}
"""What was registered or given as an object, by kind and name."""
_loaded: dict[tuple[str, str | int], Plugin] = {}
"""By kind, and name or identity. Each is fingerprinted once a config, so that all points agree."""
_received: dict[tuple[str, str], str] = {}
"""In a worker, the sender's fingerprint of each plug-in, by kind and name."""
_latest: dict[str, str] = {}
"""The fingerprint of the plug-in of each kind that was loaded last."""


def search_in(folder: Path) -> None:
    """From now on, read plug-ins afresh, and look for their modules in `folder` first."""
    global _importer
    _importer.forget()
    _importer = Importer(folder.resolve())
    _loaded.clear()
    _received.clear()


def search_folder() -> Path:
    """Where `module:object` is looked for first."""
    return _importer.folder


def from_module(kind: str, name: str, target: str) -> Plugin:
    """The plug-in `name`, imported from `target`, which is `module:object`."""
    if (kind, name) not in _loaded:
        module, implementation = _importer.load(target)
        source = source_digest(module)
        _load(kind, name, implementation, digest(source, content_digest(implementation)), source)
    return _loaded[kind, name]


def from_object(kind: str, implementation: object) -> Plugin:
    """Its name ends in its fingerprint, so that two different objects never share one."""
    if (kind, id(implementation)) not in _loaded:
        fingerprint = content_digest(implementation)
        label = getattr(implementation, "__name__", type(implementation).__name__)
        name = f"{label.strip('<>').lower()}@{fingerprint[:8]}"
        register(kind, name, implementation)
        _loaded[kind, id(implementation)] = _load(kind, name, implementation, fingerprint)
    return _loaded[kind, id(implementation)]


def register(kind: str, name: str, implementation: object) -> None:
    """Gives an object a name, in place of whatever had it."""
    _objects[kind, name] = implementation
    _loaded.pop((kind, name), None)


def registered_names(kind: str) -> list[str]:
    """The names that `from_registered` takes."""
    return [name for its_kind, name in _objects if its_kind == kind]


def from_registered(kind: str, name: str) -> Plugin:
    """The object that `register` gave this name."""
    if (kind, name) not in _loaded:
        _load(kind, name, _objects[kind, name], content_digest(_objects[kind, name]))
    return _loaded[kind, name]


def _load(
    kind: str, name: str, implementation: object, fingerprint: str, source: str | None = None
) -> Plugin:
    plugin = _loaded[kind, name] = Plugin(name)
    plugin.kind, plugin.implementation = kind, implementation
    plugin.fingerprint, plugin.source = fingerprint, source
    # Caches know a function by its identity, which stays when a notebook redefines what it calls.
    if _latest.get(kind, fingerprint) != fingerprint:
        clear_caches()
    _latest[kind] = fingerprint
    return plugin


def ship(plugin: Plugin) -> Shipped:
    """The plug-in as plain data, for `receive`."""
    pickled = plugin.pickled if plugin.source is None else None
    return Shipped(plugin.kind, str(plugin), plugin.fingerprint, plugin.source, pickled)


def receive(folder: Path, shipment: Sequence[Shipped]) -> None:
    """Makes the names of another process's plug-ins mean the same here."""
    arriving = {(sent.kind, sent.name): sent.fingerprint for sent in shipment}
    edited = any(_received[known] != arriving[known] for known in arriving if known in _received)
    if edited or folder != search_folder():
        search_in(folder)
    for sent in shipment:
        if sent.pickled is not None and (sent.kind, sent.name) not in _received:
            implementation = pickle.loads(sent.pickled)
            register(sent.kind, sent.name, implementation)
            _load(sent.kind, sent.name, implementation, sent.fingerprint)
    _received.update(arriving)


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
