"""The owner of every cache that lives as long as the process.

A sweep compiles the same routines for many designs, so the pure steps keep their results. Those
caches know a function by its identity, which stays the same when a notebook redefines a helper
that the function calls. So they are emptied together whenever a plug-in is loaded.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_clearers: list[Callable[[], None]] = []


def cached(size: int | None) -> Callable[[Function], Function]:
    """Keeps a pure function's latest `size` results, or all of them, until `clear_caches`."""

    def decorate(function: Function) -> Function:
        keeping = lru_cache(maxsize=size)(function)
        _clearers.append(keeping.cache_clear)
        return cast(Function, keeping)

    return decorate


def constant(function: Function) -> Function:
    """Keeps for good what no plug-in can change, such as a table that comes with the package."""
    return cast(Function, cache(function))


def clear_caches() -> None:
    """Forgets the results of every `cached` function."""
    for clear in _clearers:
        clear()
