"""Named implementations of an interface, built-in or the user's, loaded when first asked for."""

import importlib
import reprlib
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from inspect import isabstract, isclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from isosim.caches import constant
from isosim.errors import InputError
from isosim.registry.plugins import LOADER, Plugin

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
_REGISTERED = "a registered plug-in"


def package_files(pattern: str) -> list[Path]:
    """isosim's own files that match a pattern, such as `machines/*/calibration.json`."""
    return sorted(_PACKAGE.glob(pattern))


class Interface(NamedTuple):
    """What a plug-in must be."""

    description: str
    admits: Callable[[Any], bool]


FUNCTION = Interface("a function", lambda given: callable(given) and not isclass(given))


def subclass_of(kind: type) -> Interface:
    """The interface of plug-ins that are classes, such as a workload's keys."""
    return Interface(
        f"a subclass of {kind.__name__} with all its abstract methods",
        lambda given: isclass(given) and issubclass(given, kind) and not isabstract(given),
    )


class Registry(Generic[T]):
    """The implementations of one interface.

    A built-in is the `attribute` of a module that matches one of the `patterns`, such as
    `machines/*/keys.py`. It is named after what the last star matches, with hyphens for
    underscores. A plug-in is a Python object, a `module:object` name, a registered name, or an
    entry point of the group `isosim.KIND`.
    """

    by_kind: ClassVar[dict[str, "Registry[Any]"]] = {}

    def __init__(
        self, kind: str, patterns: list[str], attribute: str, interface: Interface = FUNCTION
    ) -> None:
        self.kind, self._patterns = kind, patterns
        self._attribute, self._interface = attribute, interface
        self._registered: dict[str, object] = {}
        self.by_kind[kind] = self

    def names(self) -> list[str]:
        """The built-ins."""
        return sorted(self._modules)

    def canonical(self, given: object) -> str:
        """A built-in's own spelling of a name in any letter case, or else a `Plugin`."""
        if not isinstance(given, str):
            self._admit(given, reprlib.repr(given))
            plugin = LOADER.from_object(given)
            self._registered[str(plugin)] = given  # So that a stored design's name finds it.
            return plugin
        found = given if isinstance(given, Plugin) else self._find(given)
        if isinstance(found, Plugin):
            self._admit(found.implementation, found)
        return found

    def __getitem__(self, name: str) -> T:
        found = name if name in self._modules else self.canonical(name)
        if isinstance(found, Plugin):
            return cast(T, found.implementation)
        return cast(T, getattr(importlib.import_module(self._modules[found]), self._attribute))

    def register(self, name: str, implementation: object, replace: bool = False) -> None:
        """`replace` lets it take the place of an earlier registration, and of nothing else."""
        if not name.replace("-", "_").isidentifier():
            raise InputError(f"a {self.kind}'s name is letters, digits, - and _, not {name!r}")
        name = name.lower()
        self._admit(implementation, name)
        for claim in self._claims(name):
            if claim != _REGISTERED or not replace:
                cure = "pass replace=True" if claim == _REGISTERED else "choose another"
                raise InputError(f"the name {name!r} is taken by {claim}; {cure}")
        self._registered[name] = implementation

    def _find(self, given: str) -> str:
        if ":" in given:
            return LOADER.from_module(given, given)
        name = given.lower()
        claims = self._claims(name)
        if len(claims) > 1:
            raise InputError(f"two or more are named {name!r}: {' and '.join(claims)}; rename one")
        if not claims:
            raise self._unknown(given)
        (load,) = claims.values()
        return load(name)

    def _claims(self, name: str) -> dict[str, Callable[[str], str]]:
        """A description of everything that has this name, and how it is loaded."""
        claims: dict[str, Callable[[str], str]] = (
            {"a built-in": str} if name in self._modules else {}
        )
        for target in _entry_points()[f"isosim.{self.kind}"].get(name, []):
            claims[f"the entry point {target}"] = partial(LOADER.from_module, target)
        if name in self._registered:
            claims[_REGISTERED] = partial(LOADER.from_object, self._registered[name])
        return claims

    def _admit(self, implementation: object, name: str) -> None:
        if not self._interface.admits(implementation):
            its_type = type(implementation).__name__
            found = "a class" if isclass(implementation) else f"of type {its_type}"
            raise InputError(f"{name} is {found}; expected {self._interface.description}")

    def _unknown(self, name: str) -> InputError:
        if "@" in name:
            return InputError(
                f"{name} was a Python object of another process; give the object again, "
                "or put it in a module and name it as module:object"
            )
        registered = [known for known in self._registered if "@" not in known]
        names = sorted({*self._modules, *registered, *_entry_points()[f"isosim.{self.kind}"]})
        cure = f"choose {', '.join(names)}, or" if names else "name yours as"
        return InputError(f"unknown {self.kind} {name!r}; {cure} module:object")

    @cached_property
    def _modules(self) -> dict[str, str]:
        """The module of each built-in, by name."""
        modules = {}
        for pattern in self._patterns:
            star = max(at for at, part in enumerate(pattern.split("/")) if "*" in part)
            for path in package_files(pattern):
                parts = path.relative_to(_PACKAGE).with_suffix("").parts
                if not parts[star].startswith("_"):
                    modules[parts[star].replace("_", "-")] = ".".join(("isosim", *parts))
        return modules


@constant
def _entry_points() -> dict[str, dict[str, list[str]]]:
    """What installed packages offer as `module:object`, by group and then by name."""
    from importlib.metadata import entry_points

    offers: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    installed = entry_points()
    for group in (group for group in installed.groups if group.startswith("isosim.")):
        for point in installed.select(group=group):
            offers[group][point.name.lower()].append(f"{point.module}:{point.attr or ''}")
    return offers
