"""The registries, by the design key that chooses from each."""

from typing import Any

from isosim.design.machine import MACHINES
from isosim.design.workload import WORKLOADS
from isosim.errors import InputError
from isosim.registry import Registry


def register(key: str, name: str, plugin: object, *, replace: bool = False) -> None:
    """Let the design key `key` take `name` for `plugin`, in this process and in its sweeps.

    A name that is taken is an error. `replace` lifts that for an earlier call's, as a notebook's
    cell that runs twice needs.
    """
    _registry(key).register(name, plugin, replace)


def lookup(key: str, name: str) -> Any:
    """What a name stands for, such as the built-in formulas that a plug-in starts from."""
    return _registry(key)[name]


def _registry(key: str) -> Registry[Any]:
    groups = [registry[name] for registry in (MACHINES, WORKLOADS) for name in registry.names()]
    keys = {"machine", "workload", "preset"}.union(*(group.model_fields for group in groups))
    open_keys = sorted(keys & Registry.by_kind.keys())
    if key.lower() not in open_keys:
        raise InputError(f"the key {key!r} takes no plug-ins; choose {', '.join(open_keys)}")
    return Registry.by_kind[key.lower()]
