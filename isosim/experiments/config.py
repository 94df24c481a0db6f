"""A config: one design, or a space of them, and what to look for in it."""

import itertools
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import field_validator

from isosim.errors import InfeasibleError, InputError
from isosim.experiments import documents
from isosim.experiments.axes import AXES, Weights, axis_name
from isosim.experiments.design import Design, resolve
from isosim.experiments.documents import Document, KeyPath
from isosim.experiments.files import read_text
from isosim.experiments.keys import Keys, expected, key, unknown_key

MAX_POINTS = 1_000_000

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
"""A YAML file, or what it would hold."""


class Settings(Keys):
    """The top-level keys beside `design` and `sweep`."""

    version: Literal[1] = key(1, "The version of the config format")
    seed: int = key(0, "Draws the inputs that are not given", "an integer from 0 up", ge=0)
    objectives: tuple[str, ...] = key(
        ("slices", "time_ms"), "What the front minimises", "a list of figures", min_length=1
    )
    limits: dict[str, float] = key(
        {}, "The most that a point may use, or its least clock", "figures, such as {dsps: 400}"
    )
    weights: Weights = key(
        Weights(), "The weights in `slice_equivalents`", "{dsps: SLICES, brams: SLICES}"
    )
    shared_front: bool = key(False, "Let different workloads and primes compete on one front")

    @field_validator("objectives", "limits")
    @classmethod
    def _figures(cls, figures: Any) -> Any:
        try:
            names = tuple(dict.fromkeys(map(axis_name, figures)))
        except InputError as error:
            raise ValueError(str(error)) from None
        return dict(zip(names, figures.values(), strict=True)) if type(figures) is dict else names

    def broken_limits(self, figures: Mapping[str, Any]) -> list[str]:
        broken = []
        for name, limit in self.limits.items():
            value, sign = figures[name], -1 if AXES[name].maximise else 1
            if value is not None and sign * value > sign * limit:
                broken.append(f"{name}: {value:,.10g} is beyond the limit of {limit:,.10g}")
        return broken


@dataclass(frozen=True)
class Block:
    """Every combination of some keys' values."""

    values: Mapping[str, list[Any]]
    places: Mapping[str, str]

    def __len__(self) -> int:
        return math.prod(map(len, self.values.values()))

    def points(self) -> Iterator[dict[str, Any]]:
        for combination in itertools.product(*self.values.values()):
            yield dict(zip(self.values, combination, strict=True))

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Puts the place of its key before an error's message."""
        try:
            yield
        except InputError as error:
            place = self.places.get(str(error).partition(":")[0])
            raise (type(error)(f"{place}: {error}") if place else error) from None

    def validate(self) -> None:
        """Tries each value once. One that cannot be built is an error only if it is not swept."""
        first = next(self.points())
        varied = ({name: value} for name, values in self.values.items() for value in values[1:])
        with self.locating():
            for change in varied:
                resolve(first | change)
            try:
                resolve(first).check()
            except InfeasibleError as error:
                if len(self.values.get(str(error).partition(":")[0], ())) < 2:
                    raise


@dataclass(frozen=True)
class Config:
    settings: Settings
    base: Block
    """The keys under `design`, and the overrides."""
    blocks: tuple[Block, ...]
    """The space is their union. Each includes `base`."""

    def design(self) -> Design:
        with self.base.locating():
            return resolve(next(self.base.points()))

    def points(self) -> Iterator[dict[str, Any]]:
        return itertools.chain.from_iterable(block.points() for block in self.blocks)


def load_config(source: Source, overrides: Mapping[str, Any] | None = None) -> Config:
    """An override wins over both `design` and `sweep`."""
    document, folder = _document(source)
    top = _mapping(document, document.value, ())
    known = ("design", "sweep", *Settings.model_fields)
    places = {name: document.place(name) for name in top}
    with Block({}, places).locating():
        for name in top.keys() - set(known):
            raise unknown_key(name, known, "not a top-level key (design keys go under design)")
        given = {name: top[name] for name in Settings.model_fields if top.get(name) is not None}
        settings = Settings.parse(given)
    fixed = {name.lower(): [value] for name, value in (overrides or {}).items()}

    def block(*layers: tuple[KeyPath, Any]) -> Block:
        values, places = {}, {}
        for path, layer in layers:
            for name, value in _mapping(document, layer, path).items():
                places[name] = document.place(*path, name)
                values[name] = (
                    [value] if path == ("design",) else _values(name, value, places[name])
                )
        if "calibration" in values:  # A config's paths start from its own folder.
            values["calibration"] = [str(folder / str(one)) for one in values["calibration"]]
        return Block(values | fixed, places | dict.fromkeys(fixed, "--set"))

    base, sweep = (("design",), top.get("design")), top.get("sweep")
    if isinstance(sweep, list) and sweep:
        blocks = tuple(block(base, (("sweep", at), one)) for at, one in enumerate(sweep))
    else:
        blocks = (block(base, (("sweep",), sweep)),)
    count = sum(math.prod(map(len, one.values.values())) for one in blocks)
    if count > MAX_POINTS:
        place = document.place("sweep")
        raise InputError(f"{place}: sweep: {count:,} points; the limit is {MAX_POINTS:,}")
    return Config(settings, block(base), blocks)


def _document(source: Source) -> tuple[Document, Path]:
    if source is None or isinstance(source, Mapping):
        return Document("config", source, {}), Path()
    text = read_text(Path(source), documents.MAX_BYTES)
    return documents.parse_document(text, str(source)), Path(source).parent.absolute()


def _mapping(document: Document, value: Any, path: KeyPath) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        owner = f"{path[0]}: " if path else ""
        accepts = "keys with values, each as `key: value`"
        raise InputError(f"{document.place(*path)}: {owner}{expected(accepts, value)}")
    return {str(name).lower(): item for name, item in (value or {}).items()}


def _values(name: str, value: Any, place: str) -> list[Any]:
    """A swept key's values, from a list, a range or a single value."""
    if isinstance(value, Mapping) and value.keys() & {"from", "to", "step"}:
        value = _range(value, f"{place}: {name}")
    values = list(value) if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise InputError(f"{place}: {name}: the list is empty")
    return values


def _range(ends: Mapping[str, Any], place: str) -> list[int | float]:
    numbers = [ends.get("from"), ends.get("to"), ends.get("step", 1)]
    is_number = [type(one) is int or (type(one) is float and math.isfinite(one)) for one in numbers]
    if ends.keys() - {"from", "to", "step"} or not all(is_number):
        raise InputError(f"{place}: {expected('a range such as {from: 2, to: 12, step: 2}', ends)}")
    # Decimal steps such as 0.1 then land on the last end exactly.
    first, last, step = (Decimal(str(one)) for one in numbers)
    if step <= 0 or last < first:
        raise InputError(f"{place}: a range runs upward, in steps above 0")
    if last - first >= step * MAX_POINTS:
        raise InputError(f"{place}: the range has more than the limit of {MAX_POINTS:,} points")
    kind = int if type(numbers[0]) is type(numbers[2]) is int else float
    return [kind(first + at * step) for at in range(int((last - first) / step) + 1)]
