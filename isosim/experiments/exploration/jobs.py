"""A job is a config without a space: the keys that stay fixed, the limits and the objectives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from isosim.design.point import CommonKeys, Design, resolve
from isosim.errors import InputError
from isosim.experiments.config.loading import Config, Settings
from isosim.models.technologies.devices import Device

_PRESET = "optimized"


def with_aims(
    config: Config, limits: Mapping[str, float], objectives: Sequence[str] | str
) -> Config:
    """The job that a config stands for. `limits` join its own, and `objectives` replace its own."""
    for name in ("sweep", "search"):
        if name in config.places:
            raise InputError(
                f"{config.places[name]}: {name}: explore chooses the designs itself; put the keys "
                "that must stay fixed under design, or run isosim sweep"
            )
    usual = _usual_design(config)
    settings = config.settings.model_dump(exclude_unset=True)
    settings["limits"] = config.settings.limits | Settings.parse({"limits": limits}).limits
    if objectives:
        settings["objectives"] = objectives if isinstance(objectives, str) else list(objectives)
    elif "objectives" not in settings:
        settings["objectives"] = usual.device.technology.usual_area, "time_ms"
        settings.setdefault("log", ("x", "y"))  # Such a front spans several powers of ten.
    # These defaults must not vary from machine to machine. A paper's preset stands for its machine.
    names = ["preset", "workload", "device", *["machine"] * (usual.common.preset != _PRESET)]
    defaults = {
        name: getattr(usual.common, name) for name in names if name not in config.base.values
    }
    return with_keys(replace(config, settings=Settings.parse(settings)), defaults)


def with_keys(job: Config, keys: Mapping[str, object]) -> Config:
    """The same job with further fixed keys."""
    values = {**job.base.values, **{name: [value] for name, value in keys.items()}}
    return replace(job, base=replace(job.base, values=values))


def with_space(job: Config, designs: Iterable[Mapping[str, object]]) -> Config:
    """The config that sweeps these designs."""
    blocks = (replace(with_keys(job, keys).base, swept=frozenset(keys)) for keys in designs)
    return replace(job, blocks=tuple(blocks))


def device_of_job(job: Config) -> Device:
    """That of all its designs."""
    return _usual_design(job).device


def _usual_design(job: Config) -> Design:
    """From the common keys alone, as it is not yet known which machine takes the others."""
    given = job.base.point(0)
    common = {name: given[name] for name in CommonKeys.model_fields if name in given}
    with job.base.locating():
        return resolve({"preset": _PRESET, **common})
