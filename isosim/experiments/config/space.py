"""The points that a config's `sweep` spans. None of them is listed until it is asked for."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from isosim.design.keys import expected
from isosim.design.point import Design, resolve
from isosim.errors import InputError

MAX_STEPS = 1_000_000

_RANGE = "a range such as {from: 2, to: 12, step: 2}, with a space after each colon"


@dataclass(frozen=True)
class Steps(Sequence[Any]):
    """A range with both ends. Its fractions let steps such as 0.1 land on the last end."""

    first: Fraction
    step: Fraction
    length: int
    kind: type[int] | type[float]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: Any) -> Any:
        return self.kind(self.first + range(self.length)[at] * self.step)

    def written(self) -> dict[str, float]:
        """The range as a config gives it."""
        return {"from": self[0], "to": self[-1], "step": self.kind(self.step)}


@dataclass(frozen=True)
class Block:
    """Every combination of some keys' values. The last key changes fastest."""

    values: Mapping[str, Sequence[Any]]
    places: Mapping[str, str]
    swept: frozenset[str] = frozenset()
    """The keys that stand under `sweep`."""
    optional: frozenset[str] = frozenset()
    """The keys that are left out of a design whose machine and workload do not have them."""
    used: frozenset[str] = frozenset()
    """The keys that some design of the space takes. One that finds them foreign goes without."""

    @property
    def size(self) -> int:
        """The number of combinations, whether or not they give different designs."""
        return math.prod(map(len, self.values.values()))

    def point(self, index: int) -> dict[str, Any]:
        """The keys of one combination. `index` has a digit for each key, the last one lowest."""
        chosen = {}
        for name, values in reversed(list(self.values.items())):
            index, at = divmod(index, len(values))
            chosen[name] = values[at]
        return {name: chosen[name] for name in self.values}

    def design(self, point: Mapping[str, Any]) -> Design:
        """The design of one of its points, without the keys that are meant for other points."""
        design = resolve(point, self.optional)
        foreign = self.used.intersection(point, design.foreign_keys())
        if not foreign:
            return design
        return resolve({name: point[name] for name in point if name not in foreign}, self.optional)

    def index(self, choices: Mapping[str, int]) -> int:
        """Of the point that takes, for each key, the value at this position, or else the first."""
        index = 0
        for name, values in self.values.items():
            index = index * len(values) + choices.get(name, 0)
        return index

    def probes(self) -> Iterator[dict[str, Any]]:
        """The first point, and from it each listed value and the ends of each range."""
        first = self.point(0)
        yield first
        for name, values in self.values.items():
            sampled = isinstance(values, Steps) and len(values) > 2
            for at in (1, -1) if sampled else range(1, len(values)):
                yield first | {name: values[at]}

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Puts the place of its key before an error's message."""
        try:
            yield
        except InputError as error:
            error.place = error.place or self.places.get(error.key or "")
            raise


def swept_values(value: Any, place: str) -> Sequence[Any]:
    """A swept key's values, from a list, a range or a single value."""
    names = map(str, value) if isinstance(value, Mapping) else ()
    if any(name.partition(":")[0] in ("from", "to", "step") for name in names):
        return _steps(value, place)
    if isinstance(value, range) and value and value.step > 0:
        return _steps({"from": value[0], "to": value[-1], "step": value.step}, place)
    if isinstance(value, str) and re.fullmatch(r"p?[\d.]+([,;]? p?[\d.]+)+", value):
        listed = ", ".join(re.split("[,;]? ", value))
        raise InputError(f"{place}: several values go in brackets, as [{listed}]")
    values = list(value) if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise InputError(f"{place}: the list is empty")
    return values


def _steps(ends: Mapping[str, Any], place: str) -> Steps:
    numbers: list[Any] = [ends.get("from"), ends.get("to"), ends.get("step", 1)]
    usable = [type(number) in (int, float) and abs(number) < 1e18 for number in numbers]
    if ends.keys() - {"from", "to", "step"} or not all(usable):
        raise InputError(f"{place}: {expected(_RANGE, ends)}")
    first, last, step = (Fraction(str(number)) for number in numbers)
    if step <= 0 or last < first:
        raise InputError(f"{place}: a range runs upward, in steps above 0")
    if last - first >= step * MAX_STEPS:
        raise InputError(f"{place}: the range has more than the limit of {MAX_STEPS:,} values")
    whole = type(ends["from"]) is int and type(ends.get("step", 1)) is int
    return Steps(first, step, (last - first) // step + 1, int if whole else float)
