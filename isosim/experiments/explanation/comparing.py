"""Two designs side by side: which keys differ, and what each figure does."""

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isosim.design.point import Design
from isosim.errors import CheckError, InputError
from isosim.experiments.config import folder
from isosim.experiments.config.axes import AXES, Weights, axis_errors, axis_values
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.evaluation.evaluating import evaluate
from isosim.experiments.evaluation.result import Result
from isosim.experiments.exports import export_record
from isosim.experiments.exports.exporting import config_of
from isosim.experiments.results.front import load_sweep
from isosim.models.technologies.area import UNITS
from isosim.registry.plugins import blaming

_EXACT = ("cycles", "registers_used")
_TIMES = ("clock_mhz", "time_ms", "operations_per_second", "latency_ms")


@dataclass(frozen=True)
class KeyDifference:
    """A design key's two values. None is a key that one of the designs does not have."""

    key: str
    a: object
    b: object


@dataclass(frozen=True)
class FigureDifference:
    """One figure of both designs."""

    figure: str
    a: float | None
    b: float | None
    change: float | None
    """b / a − 1. None if one is unknown, if a is 0, or if their units differ."""
    error: float | None
    """The larger of the two estimates' relative errors. None if one of them is unknown."""
    within_error: bool | None
    """Whether the change is smaller than that, and so says nothing of which design is better."""
    basis: str


@dataclass(frozen=True)
class Comparison:
    """Both designs were simulated anew, so that one model gave all the figures."""

    a: Result
    b: Result
    keys: list[KeyDifference]
    figures: list[FigureDifference]
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it."""
        return {
            "a": self.a.design,
            "b": self.b.design,
            "keys": list(map(asdict, self.keys)),
            "figures": list(map(asdict, self.figures)),
            "notes": self.notes,
        }


class _Side(NamedTuple):
    design: Design
    result: Result
    values: dict[str, float | None]
    errors: dict[str, float]


def compare(a: Source, b: Source, *, seed: int | None = None) -> Comparison:
    """Each is a config, an export's folder, or a point of a sweep as `DIR:ID`."""
    first, second = _side("A", a, seed), _side("B", b, seed)
    ours, theirs = _all_keys(first.design), _all_keys(second.design)
    keys = [
        KeyDifference(name, ours.get(name), theirs.get(name))
        for name in ours | theirs
        if ours.get(name) != theirs.get(name)
    ]
    fabric, other_fabric = (fabric_of(side.result.design) for side in (first, second))
    products = dict.fromkeys(
        f"{found.technology.usual_area}_time" for found in (fabric, other_fabric)
    )
    figures = [
        _difference(
            name, first, second, same_unit=name in _EXACT + _TIMES or fabric == other_fabric
        )
        for name in (*_EXACT, *_TIMES, *UNITS, *products)
        if (first.values[name], second.values[name]) != (None, None)
    ]
    notes = []
    if first.result.problem != second.result.problem:
        notes.append(f"They do different jobs: {first.result.problem} and {second.result.problem}.")
    if fabric != other_fabric:
        notes.append(f"Areas on {fabric.name} and on {other_fabric.name} cannot be compared.")
    for name, side in ("A", first), ("B", second):
        if not side.result.fits:
            notes.append(f"{name} does not fit its device. {'; '.join(side.result.exceeded)}")
    return Comparison(first.result, second.result, keys, figures, notes)


def _side(name: str, source: Source, seed: int | None) -> _Side:
    try:
        config = _config(source)
        design = config.design()
    except InputError as error:
        raise type(error)(f"design {name}: {error}") from None
    with config.base.locating(), blaming(design.plugins):
        seed = config.settings.seed if seed is None else seed
        result = evaluate(design, seed=seed, samples=config.settings.samples)
    if not result.verified:
        raise CheckError(f"the outputs of {source} differ from the plain evaluation")
    row = result.figures() | axis_values(result.figures(), Weights())
    return _Side(design, result, row, axis_errors(row, Weights()) | {"registers_used": 0.0})


def _config(source: Source) -> Config:
    if source is None or isinstance(source, Mapping):
        return load_config(source)
    path = Path(source)
    if (path / export_record.FILE_NAME).is_file():
        return load_config({"design": export_record.read_record(path).design})
    if (path / folder.STORE).is_file():
        raise InputError(
            f"{path} is a sweep; name one of its points, as {path}:ID or {path}:fastest"
        )
    directory, colon, point = os.fspath(source).rpartition(":")
    if colon and not path.exists():
        swept = load_sweep(directory)
        return config_of(swept, swept.choose(point))
    if path.is_dir():
        raise InputError(f"{path} is not an export or a sweep; give one of those, or a config")
    return load_config(path)


def _all_keys(design: Design) -> dict[str, object]:
    """With the defaults that a design does not list."""
    own = design.own_keys()
    defaults = design.machine.added_defaults()
    unlisted = {name: value for name, value in defaults.items() if name in own}
    return design.as_dict() | unlisted | design.as_dict()


def _difference(name: str, first: _Side, second: _Side, same_unit: bool) -> FigureDifference:
    a, b = first.values[name], second.values[name]
    change = b / a - 1 if a and b is not None and same_unit else None
    is_known = name in first.errors and name in second.errors
    error = max(first.errors[name], second.errors[name]) if is_known else None
    within_error = None if change is None or error is None else abs(change) < error
    factors = AXES[name].factors if name in AXES else (name,)
    labels = (side.result.basis.get(factor) for side in (first, second) for factor in factors)
    basis = " and ".join(dict.fromkeys(filter(None, labels)))
    return FigureDifference(name, a, b, change, error, within_error, basis)
