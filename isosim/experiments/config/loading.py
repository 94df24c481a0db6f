"""A config: one design, or a space of them, and what to look for in it."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import field_validator

from isosim.design.keys import Keys, expected, integer_key, key, unknown_key, validating
from isosim.design.point import Design, resolve
from isosim.errors import InputError
from isosim.experiments.config import documents
from isosim.experiments.config.axes import AXES, Weights, axis_name
from isosim.experiments.config.documents import Document, KeyPath
from isosim.experiments.config.files import read_text
from isosim.experiments.config.space import Block, swept_values
from isosim.models.technologies.area import UNITS
from isosim.models.technologies.devices import BUILT_IN_LIBRARIES
from isosim.registry.plugins import LOADER

MAX_POINTS = 100_000
MAX_SEARCHED = 10**18
MAX_BUDGET = 10_000
MAX_SAMPLES = 1000
FILE_KEYS = {"calibration", "device", "multiplier"}
"""The design keys whose value can name a file."""

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | None
"""A YAML file, or what it would hold."""


class Search(Keys):
    """The value of the top-level key `search`."""

    budget: int = integer_key(..., "The most points that are simulated", 1, MAX_BUDGET)


class Settings(Keys):
    """The top-level keys beside `design` and `sweep`."""

    version: Literal[1] = key(1, "The version of the config format")
    seed: int = key(0, "Draws the inputs that are not given", "an integer from 0 up", ge=0)
    samples: int | None = integer_key(
        None,
        "The inputs that each design runs on. Without it, 16 if the cycles vary, and else 1",
        1,
        MAX_SAMPLES,
    )
    objectives: tuple[str, ...] = key(
        ("slices", "time_ms"),
        "The figures of the front. Clock and throughput are maximised, and the others minimised. "
        "Outside the 7 series, the default has `luts` or `total_kge` in place of `slices`",
        "a list of figures, such as [slices, time_ms]",
        min_length=1,
    )
    limits: dict[str, float] = key(
        {},
        "The most that a point may use, or its least clock or throughput",
        "figures, such as {dsps: 400}",
    )
    weights: Weights = key(
        Weights(), "The weights in `slice_equivalents`", "{dsps: SLICES, brams: SLICES}"
    )
    shared_front: bool = key(False, "Let different workloads and primes compete on one front")
    log: tuple[Literal["x", "y"], ...] = key(
        (), "The figure's axes that are logarithmic", "[x], [y] or [x, y]"
    )
    search: Search | None = key(
        None,
        "Look for the front with an optimiser, and simulate only some of the space",
        f"{{budget: N}}, for N points from 1 to {MAX_BUDGET:,}",
    )
    folder: str = key(
        ".",
        "Where plug-ins and the files that keys name are, from the config's own folder",
        "a path",
    )

    @field_validator("objectives", "log", mode="before")
    @classmethod
    def _as_list(cls, names: Any) -> Any:
        listed = [names] if isinstance(names, str) else names
        return [str(name).lower() for name in listed] if isinstance(listed, list) else listed

    @field_validator("limits", mode="before")
    @classmethod
    def _no_truth_values(cls, limits: Any) -> Any:
        if isinstance(limits, Mapping) and bool in map(type, limits.values()):
            raise ValueError(expected(cls.accepts("limits"), limits))
        return limits

    @field_validator("objectives", "limits")
    @classmethod
    @validating()
    def _figures(cls, figures: Any) -> Any:
        names = tuple(dict.fromkeys(map(axis_name, figures)))
        return dict(zip(names, figures.values(), strict=True)) if type(figures) is dict else names

    def inapplicable_limits(self, figures: Mapping[str, Any]) -> list[str]:
        """The limits on area, for a design that has no area at all, such as a processor."""
        if any(figures[name] is not None for name in UNITS):
            return []
        return [name for name in self.limits if AXES[name].needs_area]

    def broken_limits(self, figures: Mapping[str, Any]) -> list[str]:
        """A reason for each limit that applies and is not met. An unknown figure meets none."""
        broken, inapplicable = [], self.inapplicable_limits(figures)
        for name, limit in self.limits.items():
            if name in inapplicable:
                continue
            value = figures[name]
            if value is None:
                broken.append(
                    f"{name}: unknown for this design, so the limit of {limit:,.10g} "
                    "cannot be checked"
                )
            elif value < limit if AXES[name].maximise else value > limit:
                broken.append(f"{name}: {value:,.10g} is beyond the limit of {limit:,.10g}")
        return broken


@dataclass(frozen=True)
class Config:
    """A config that has been read. Its designs are resolved only when they are asked for."""

    settings: Settings
    base: Block
    """The keys under `design`, and the overrides."""
    blocks: tuple[Block, ...]
    """The space is their union. Each includes `base`."""
    provenance: Mapping[str, Any]
    """If the config is a manifest: what made its sweep."""
    places: Mapping[str, str]
    """Of the top-level keys."""
    overridden: frozenset[str] = frozenset()
    """The keys that `--set` or the section `overrides` gives."""
    collapsed: frozenset[str] = frozenset()
    """Those of them that would have had several values under `sweep`."""
    file: Path | None = None
    """The one that it was read from."""

    def design(self) -> Design:
        """The one design that `design` and the overrides describe, without `sweep`."""
        with self.base.locating():
            return resolve(self.base.point(0))

    def with_draw(self, seed: int | None, samples: int | None) -> "Config":
        """The same config, with the options `seed` and `samples` over its own where given."""
        if not isinstance(samples, Integral | None):
            raise InputError(f"samples: {expected(Settings.accepts('samples'), samples)}")
        options = {"seed": seed, "samples": samples}
        given = {name: value for name, value in options.items() if value is not None}
        settings = Settings.parse(self.settings.model_dump(exclude_unset=True) | given)
        return replace(self, settings=settings)

    @property
    def size(self) -> int:
        """Blocks that overlap count a point more than once."""
        return sum(block.size for block in self.blocks)

    def design_at(self, index: int) -> Design:
        """The design at a position of the space, counted through the blocks in their order."""
        block, point = self._point_at(index)
        with block.locating():
            return block.design(point)

    def repeats_at(self, index: int) -> int:
        """How many points of its block differ from this one only in keys that change nothing."""
        block, point = self._point_at(index)
        design = block.design(point)
        effective_keys = design.own_keys().difference(design.idle_keys())
        return math.prod(len(block.values[name]) for name in block.swept - effective_keys)

    def _point_at(self, index: int) -> tuple[Block, dict[str, Any]]:
        for block in self.blocks:
            if index < block.size:
                return block, block.point(index)
            index -= block.size
        raise IndexError(index)


def load_config(source: Source | Config, overrides: Mapping[str, Any] | None = None) -> Config:
    """An override wins over both `design` and `sweep`.

    A command reads its config itself, so that no key of `--set` can be taken for an option.
    """
    if isinstance(source, Config):
        return source
    document, home = _document(source)
    top = _mapping(document, document.value, ())
    known = ("design", "sweep", "overrides", *Settings.model_fields, "provenance")
    places = {name: document.place(name) for name in top}
    with Block({}, places).locating():
        for name in (name for name in top if name not in known):
            raise unknown_key(name, known, "not a top-level key (design keys go under design)")
        given = {name: top[name] for name in Settings.model_fields if top.get(name) is not None}
        settings = Settings.parse(given)
    folder = (home / settings.folder).resolve()
    settings = settings.model_copy(update={"folder": str(folder)})
    LOADER.start(folder)
    written = _mapping(document, top.get("overrides"), ("overrides",))
    options = {name.lower(): value for name, value in (overrides or {}).items()}
    fixed = {name: [value] for name, value in {**written, **options}.items()}
    fixed_places = {name: document.place("overrides", name) for name in written}
    fixed_places |= dict.fromkeys(options, "--set")
    collapsed = set()

    def block(*layers: tuple[KeyPath, Any]) -> Block:
        values: dict[str, Sequence[Any]] = {}
        places, swept = {}, set()
        for path, layer in layers:
            for name, value in _mapping(document, layer, path).items():
                places[name] = document.place(*path, name)
                values.pop(name, None)  # The order under `sweep` is that of the space.
                if path == ("design",):
                    values[name] = [value]
                else:
                    values[name] = swept_values(value, f"{places[name]}: {name}")
                    swept.add(name)
                    if name in fixed and len(values[name]) > 1:
                        collapsed.add(name)
        for name in FILE_KEYS & values.keys():  # A config's paths start from its own folder.
            values[name] = [with_path(name, value, folder.joinpath) for value in values[name]]
        return Block(values | fixed, places | fixed_places, frozenset(swept - fixed.keys()))

    base, sweep = (("design",), top.get("design")), top.get("sweep")
    if isinstance(sweep, list) and sweep:
        blocks = tuple(block(base, (("sweep", at), keys)) for at, keys in enumerate(sweep))
    else:
        blocks = (block(base, (("sweep",), sweep)),)
    provenance = _mapping(document, top.get("provenance"), ("provenance",))
    file = None if source is None or isinstance(source, Mapping) else Path(source)
    overridden, lost = frozenset(fixed), frozenset(collapsed)
    config = Config(settings, block(base), blocks, provenance, places, overridden, lost, file)
    limit = MAX_SEARCHED if settings.search else MAX_POINTS
    if config.size > limit:
        count = f"{config.size:,}" if config.size <= MAX_SEARCHED else "over 10^18"
        cure = "" if settings.search else " or add search: {budget: N}"
        raise InputError(
            f"{document.place('sweep')}: sweep: {count} points, and the limit is {limit:,}; "
            f"take fewer values{cure}"
        )
    return config


def with_path(name: str, value: object, change: Callable[[str], object]) -> object:
    """A design key's value, with `change` applied to the path in it, if it has one."""
    if name in ("device", "multiplier") and isinstance(value, Mapping):
        return {part: with_path(str(part).lower(), item, change) for part, item in value.items()}
    if name == "liberty" and isinstance(value, list | tuple):
        return [with_path(name, item, change) for item in value]
    if name == "liberty" and str(value) in BUILT_IN_LIBRARIES:
        return value
    if name in ("calibration", "liberty", "verilog") and isinstance(value, str | os.PathLike):
        return str(change(os.fspath(value)))
    return value


def _document(source: Source) -> tuple[Document, Path]:
    if source is None or isinstance(source, Mapping):
        return Document("config", source, {}), Path()
    text = read_text(Path(source), documents.MAX_BYTES)
    document = documents.parse_document(text, str(source))
    if document.value is None:
        raise InputError(f"{source}: the file is empty; `isosim init` writes an example")
    return document, Path(source).parent


def _mapping(document: Document, value: Any, path: KeyPath) -> Mapping[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        owner = f"{path[0]}: " if path else ""
        accepts = "keys with values, each as `key: value`"
        raise InputError(f"{document.place(*path)}: {owner}{expected(accepts, value)}")
    return {str(name).lower(): item for name, item in (value or {}).items()}
