"""Named implementations of an interface, built-in or the user's, loaded when first asked for."""

import importlib
import reprlib
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from inspect import isabstract, isclass
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from isosim.caches import constant
from isosim.errors import InputError
from isosim.registry import plugins
from isosim.registry.plugins import Plugin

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


def instance_of(kind: type) -> Interface:
    """The interface of plug-ins that are objects, such as a `FormulaSet`."""
    return Interface(f"an instance of {kind.__name__}", lambda given: isinstance(given, kind))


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
        self.kind = kind
        self._patterns = patterns
        self._attribute = attribute
        self._interface = interface
        self.by_kind[kind] = self

    def names(self) -> list[str]:
        """The built-ins."""
        return sorted(self._modules)

    def canonical(self, given: object) -> str:
        """A built-in's own spelling of a name in any letter case, or else a `Plugin`."""
        if not isinstance(given, str):
            self._admit(given, reprlib.repr(given))
            return plugins.from_object(self.kind, given)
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
        plugins.register(self.kind, name, implementation)

    def _find(self, given: str) -> str:
        if ":" in given:
            return plugins.from_module(self.kind, given, given)
        name = given.lower()
        claims = self._claims(name)
        if len(claims) > 1:
            raise InputError(f"two or more are named {name!r}: {' and '.join(claims)}; rename one")
        if not claims:
            raise self._unknown(given)
        if name in self._modules:
            return name
        if claims == [_REGISTERED]:
            return plugins.from_registered(self.kind, name)
        (target,) = _entry_points()[self.kind][name]
        return plugins.from_module(self.kind, name, target)

    def _claims(self, name: str) -> list[str]:
        """A description of everything that has this name."""
        claims = ["a built-in"] if name in self._modules else []
        installed = _entry_points()[self.kind].get(name, [])
        claims += [f"the entry point {target}" for target in installed]
        return [*claims, _REGISTERED] if name in plugins.registered_names(self.kind) else claims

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
        registered = [known for known in plugins.registered_names(self.kind) if "@" not in known]
        names = ", ".join(sorted({*self._modules, *registered, *_entry_points()[self.kind]}))
        return InputError(f"unknown {self.kind} {name!r}; choose {names}, or module:object")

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
    """What installed packages offer as `module:object`, by kind and then by name."""
    from importlib.metadata import entry_points

    offers: dict[str, dict[str, list[str]]] = defaultdict(dict)
    installed = entry_points()
    for group in (group for group in installed.groups if group.startswith("isosim.")):
        for point in installed.select(group=group):
            targets = offers[group.removeprefix("isosim.")].setdefault(point.name.lower(), [])
            targets.append(f"{point.module}:{point.attr or ''}")
    return offers
