"""Named implementations of an interface, built-in or the user's, loaded when first asked for."""

import importlib
import reprlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

from isosim.errors import InputError
from isosim.registry import plugins
from isosim.registry.plugins import Plugin

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent


def package_files(pattern: str) -> list[Path]:
    """isosim's own files that match a pattern, such as `machines/*/calibration.json`."""
    return sorted(_PACKAGE.glob(pattern))


class Interface(NamedTuple):
    """What a plug-in must be."""

    description: str
    admits: Callable[[Any], bool]


FUNCTION = Interface("a function", lambda one: callable(one) and not isinstance(one, type))


def instance_of(kind: type) -> Interface:
    return Interface(f"an instance of {kind.__name__}", lambda one: isinstance(one, kind))


def subclass_of(kind: type) -> Interface:
    return Interface(
        f"a subclass of {kind.__name__} with all its abstract methods",
        lambda one: (
            isinstance(one, type)
            and issubclass(one, kind)
            and not getattr(one, "__abstractmethods__", None)
        ),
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
        self._builtins: dict[str, str] | None = None
        self.by_kind[kind] = self

    def names(self) -> list[str]:
        """The built-ins."""
        return sorted(self._modules())

    def canonical(self, given: object) -> str:
        """A built-in's own spelling of a name in any letter case, or else a `Plugin`."""
        if isinstance(given, Plugin):
            return self._admitted(given)
        if not isinstance(given, str):
            self._admit(given, reprlib.repr(given))
            return plugins.from_object(self.kind, given)
        if ":" in given:
            return self._admitted(plugins.from_module(self.kind, given, given))
        name = given.lower()
        claims = self._claims(name)
        if len(claims) > 1:
            raise InputError(f"two or more are named {name!r}: {' and '.join(claims)}; rename one")
        if not claims:
            raise self._unknown(given)
        return name if name in self._modules() else self._admitted(plugins.named(self.kind, name))

    def __getitem__(self, name: str) -> T:
        found = name if name in self._modules() else self.canonical(name)
        if isinstance(found, Plugin):
            return cast(T, found.implementation)
        return cast(T, getattr(importlib.import_module(self._modules()[found]), self._attribute))

    def register(self, name: str, implementation: object, replace: bool = False) -> None:
        """`replace` lets it take the place of an earlier registration, and of nothing else."""
        if not name.replace("-", "_").isidentifier():
            raise InputError(f"a {self.kind}'s name is letters, digits, - and _, not {name!r}")
        name = name.lower()
        self._admit(implementation, name)
        for claim in self._claims(name):
            if claim != plugins.REGISTERED or not replace:
                cure = "pass replace=True" if claim == plugins.REGISTERED else "choose another"
                raise InputError(f"the name {name!r} is taken by {claim}; {cure}")
        plugins.register(self.kind, name, implementation)

    def _claims(self, name: str) -> list[str]:
        built_in = ["a built-in"] if name in self._modules() else []
        return built_in + plugins.claims(self.kind, name)

    def _admitted(self, plugin: Plugin) -> Plugin:
        self._admit(plugin.implementation, plugin)
        return plugin

    def _admit(self, implementation: object, name: str) -> None:
        if not self._interface.admits(implementation):
            is_class = isinstance(implementation, type)
            found = "a class" if is_class else f"of type {type(implementation).__name__}"
            raise InputError(f"{name} is {found}; expected {self._interface.description}")

    def _unknown(self, name: str) -> InputError:
        if "@" in name:
            return InputError(
                f"{name} was a Python object of another process; give the object again, "
                "or put it in a module and name it as module:object"
            )
        names = ", ".join(sorted({*self._modules(), *plugins.names(self.kind)}))
        return InputError(f"unknown {self.kind} {name!r}; choose {names}, or module:object")

    def _modules(self) -> dict[str, str]:
        if self._builtins is None:
            self._builtins = {}
            for pattern in self._patterns:
                star = max(at for at, part in enumerate(pattern.split("/")) if "*" in part)
                for path in package_files(pattern):
                    parts = path.relative_to(_PACKAGE).with_suffix("").parts
                    if not parts[star].startswith("_"):
                        self._builtins[parts[star].replace("_", "-")] = ".".join(("isosim", *parts))
        return self._builtins
