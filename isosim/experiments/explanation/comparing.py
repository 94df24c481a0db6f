"""Two designs side by side: which keys differ, and what each figure does."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from isosim.errors import CheckError, InputError
from isosim.experiments.config import folder
from isosim.experiments.config.axes import AXES, ENERGY_FIGURES, Weights, axis_errors
from isosim.experiments.config.fabrics import fabric_of
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.evaluation.evaluating import Evaluation
from isosim.experiments.evaluation.result import Result
from isosim.experiments.evaluation.running import evaluate_config
from isosim.experiments.evaluation.sampling import ONE_SAMPLE
from isosim.experiments.explanation.changes import all_keys
from isosim.experiments.exports import export_record
from isosim.experiments.exports.exporting import config_of
from isosim.experiments.results.front import Row, load_sweep
from isosim.models.image import Image
from isosim.models.technologies.area import UNITS
from isosim.registry.plugins import LOADER

_EXACT = ("cycles", "registers_used", "rom_bits", "ram_bits")
_TIMES = ("clock_mhz", "time_ms", "operations_per_second", "latency_ms")
_ENERGIES = (*ENERGY_FIGURES, "energy_time")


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


def compare(
    a: Source, b: Source, *, seed: int | None = None, samples: int | None = None
) -> Comparison:
    """Each is a config, an export's folder, or a point of a sweep as `DIR:ID`.

    Both get one seed and one number of samples: those given here, or else A's, or else B's.
    """
    with _naming("A"):
        config_a, image_a = _side(a)
    with _naming("B"):
        config_b, image_b = _side(b)
    for settings in config_a.settings, config_b.settings:
        if seed is None and "seed" in settings.model_fields_set:
            seed = settings.seed
        if samples is None:
            samples = settings.samples
    first = _evaluate("A", config_a.with_draw(seed, samples), image_a)
    second = _evaluate("B", config_b.with_draw(seed, samples), image_b)
    keys = _differences(all_keys(first.design), all_keys(second.design))
    fabric, other_fabric = fabric_of(first.result.design), fabric_of(second.result.design)
    products = dict.fromkeys(
        f"{found.technology.usual_area}_time" for found in (fabric, other_fabric)
    )
    areas = *UNITS, *products
    rows = first.result.figures(Weights()), second.result.figures(Weights())
    figures = [
        _difference(name, *rows, same_unit=name not in areas or fabric == other_fabric)
        for name in (*_EXACT, *_TIMES, *areas, *_ENERGIES)
        if any(row[name] is not None for row in rows)
    ]
    notes = [
        f"The keys also change {each.key}, from {each.a} to {each.b}."
        for each in _differences(first.build.implied(), second.build.implied())
        if None not in (each.a, each.b) and all(each.key != named.key for named in keys)
    ]
    if first.result.problem != second.result.problem:
        notes.append(f"They do different jobs: {first.result.problem} and {second.result.problem}.")
    elif first.result.inputs != second.result.inputs:
        notes.append("Their keys make them draw different inputs from the same seed.")
    if fabric != other_fabric:
        notes.append(f"Areas on {fabric.name} and on {other_fabric.name} cannot be compared.")
    for name, (_, _, executions, result) in ("A", first), ("B", second):
        if result.cycles_spread or ONE_SAMPLE in result.notes:
            drawn = f"--seed {seed or 0} --samples {len(executions)}"
            notes.append(f"The cycles of {name} are a mean over the inputs of {drawn}.")
        if result.exceeded:
            notes.append(f"{name} does not fit its device. {'; '.join(result.exceeded)}")
    return Comparison(first.result, second.result, keys, figures, notes)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"design {name}: {error}") from None


def _evaluate(name: str, config: Config, image: Image | None) -> Evaluation:
    LOADER.start(Path(config.settings.folder))  # The other config may have been read since.
    with _naming(name):
        found = evaluate_config(config, subject=f"design {name}", image=image)
    if not found.result.verified:
        raise CheckError(f"the outputs of design {name} differ from the plain evaluation")
    return found


def _side(source: Source) -> tuple[Config, Image | None]:
    """An export runs the image that it holds, which another release may have compiled."""
    if isinstance(source, str | os.PathLike) and Path(source, export_record.FILE_NAME).is_file():
        record = export_record.read_record(Path(source))
        return load_config({"design": record.design}), record.image
    return _config(source), None


def _config(source: Source) -> Config:
    if source is None or isinstance(source, Mapping):
        return load_config(source)
    path = Path(source)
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


def _differences(a: Mapping[str, object], b: Mapping[str, object]) -> list[KeyDifference]:
    pairs = (KeyDifference(name, a.get(name), b.get(name)) for name in {**a, **b})
    return [pair for pair in pairs if pair.a != pair.b]


def _difference(name: str, first: Row, second: Row, same_unit: bool) -> FigureDifference:
    a, b = first[name], second[name]
    change = b / a - 1 if a and b is not None and same_unit else None
    errors = [axis_errors(row, Weights()) | {"registers_used": 0.0} for row in (first, second)]
    error = max(own[name] for own in errors) if all(name in own for own in errors) else None
    within_error = None if change is None or error is None else abs(change) < error
    factors = AXES[name].factors if name in AXES else (name,)
    labels = (row["basis"].get(factor) for row in (first, second) for factor in factors)
    basis = " and ".join(dict.fromkeys(filter(None, labels)))
    return FigureDifference(name, a, b, change, error, within_error, basis)
