"""Calibrations on disk: the built-in one, and a user's refit on top of it."""

from dataclasses import replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from isosim.caches import constant
from isosim.errors import InputError
from isosim.experiments.config.files import read_bytes
from isosim.experiments.evaluation.calibration_migrations import migrated
from isosim.models.technologies.calibration import ROM, VERSION, Calibration, model_name
from isosim.models.technologies.devices import REFERENCE_FAMILY, TECHNOLOGIES, technology_of
from isosim.registry import package_files

_FORMAT = TypeAdapter(Calibration)
MAX_BYTES = 1_000_000


def load_calibration(path: str | None) -> Calibration:
    """The built-in fits, with those of the file at `path` over them."""
    if path is None:
        return _built_in()
    try:
        own = _FORMAT.validate_json(read_bytes(Path(path), MAX_BYTES))
        return _with_borrowed_fits(_overlay(_built_in(), migrated(own, _built_in())))
    except ValidationError:
        reason = f"{path} is not a file from `isosim calibrate`, of version {VERSION} or earlier"
        raise InputError(f"calibration: {reason}") from None
    except InputError as error:
        raise InputError(f"calibration: {error}") from None


def calibration_text(calibration: Calibration) -> str:
    """The calibration as the JSON that `load_calibration` reads."""
    return _FORMAT.dump_json(calibration, indent=1).decode() + "\n"


@constant
def _built_in() -> Calibration:
    merged = Calibration(VERSION, [], {}, {})
    for file in package_files("machines/*/calibration.json"):
        merged = _overlay(merged, _FORMAT.validate_json(file.read_bytes()))
    return merged


def _overlay(base: Calibration, top: Calibration) -> Calibration:
    models = base.models | top.models
    for name, fits in base.models.items():
        if ROM in fits:  # It does not rest on the other fits, so a refit of those leaves it.
            models[name] = {ROM: fits[ROM]} | models[name]
    return replace(
        base,
        sources=sorted({*base.sources, *top.sources}),
        families=base.families | top.families,
        models=models,
        packing=top.packing or base.packing,
    )


def _with_borrowed_fits(calibration: Calibration) -> Calibration:
    """What another technology borrows from the 7 series stays the built-in fit.

    Otherwise a user's results on a Virtex-7 would move the clock that is assumed on UltraScale+.
    """
    models = dict(calibration.models)
    for family, technology in TECHNOLOGIES.items():
        if technology is technology_of(REFERENCE_FAMILY):
            continue
        for model, fits in _built_in().models.items():
            borrowed = {name: fits[name] for name in technology.borrowed_fits if name in fits}
            if borrowed and " on " not in model:
                name = model_name(model, family)
                models[name] = borrowed | models.get(name, {})
    return replace(calibration, models=models)
