"""Named implementations of an interface, loaded when first asked for."""

import importlib
import pkgutil
from typing import Generic, TypeVar

from isosim.errors import InputError

T = TypeVar("T")


class Registry(Generic[T]):
    """The implementations of one interface.

    Each public module of `package` is a built-in: it is named after the module, with hyphens for
    underscores, and is the module's `attribute`.
    """

    def __init__(self, kind: str, package: str, attribute: str) -> None:
        self.kind = kind
        self._package = package
        self._attribute = attribute
        self._builtins: dict[str, str] | None = None

    def names(self) -> list[str]:
        return sorted(self._modules())

    def canonical(self, name: str) -> str:
        """The registered spelling of a name given in any letter case."""
        if name.lower() not in self._modules():
            raise InputError(f"unknown {self.kind} {name!r}; choose {', '.join(self.names())}")
        return name.lower()

    def __getitem__(self, name: str) -> T:
        module = importlib.import_module(self._modules()[self.canonical(name)])
        implementation: T = getattr(module, self._attribute)
        return implementation

    def _modules(self) -> dict[str, str]:
        if self._builtins is None:
            path = importlib.import_module(self._package).__path__
            self._builtins = {
                module.name.replace("_", "-"): f"{self._package}.{module.name}"
                for module in pkgutil.iter_modules(path)
                if not module.name.startswith("_")
            }
        return self._builtins
