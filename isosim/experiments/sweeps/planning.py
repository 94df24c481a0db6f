"""Checks a space before any of it is simulated, and lists its points."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from isosim.design.device_key import CellLibrary
from isosim.design.point import Design
from isosim.errors import InfeasibleError, InputError
from isosim.experiments.config.fabrics import Fabric, fabric_of, usual_area
from isosim.experiments.config.loading import Config
from isosim.experiments.config.notices import warn
from isosim.experiments.config.space import Block
from isosim.experiments.evaluation.caveats import NO_FAMILY
from isosim.experiments.results.records import Record
from isosim.experiments.sweeps import points
from isosim.experiments.sweeps.points import PointTask, calibration_digest, point_key
from isosim.models.technologies.devices import UNNAMED_FAMILY


class Plan:
    """A config whose values have each been tried, and what the keys of its points depend on."""

    def __init__(self, config: Config) -> None:
        config = _share_keys(config)
        self.config: Config = config
        self.seed = config.settings.seed
        self.calibrations: dict[str | None, str] = {}
        """The digest of each, as it was when the sweep began."""
        self.plugins: dict[str, str] = {}
        """The fingerprint of each."""
        self.cell_libraries: set[str] = set()
        """The name of each Liberty file's library, with a digest of the file."""
        self._effective_keys: dict[str, str] = {}
        self._fabrics: set[Fabric] = set()
        self._lacks_family = False
        problems = {problem for block in config.blocks for problem in self._check(block)}
        if config.settings.search and len(problems) > 1 and not config.settings.shared_front:
            raise InputError(
                f"{config.places['search']}: search: it looks for one front, and this space has "
                f"{', '.join(sorted(problems))}; search each apart, or set shared_front: true"
            )
        if config.settings.search and len(self._fabrics) > 1:
            names = ", ".join(sorted(fabric.name for fabric in self._fabrics))
            raise InputError(
                f"{config.places['search']}: search: it looks for one front, and this space has "
                f"one for each of {names}; search each apart"
            )
        if "objectives" not in config.settings.model_fields_set:
            objectives = usual_area(fabric.technology for fabric in self._fabrics), "time_ms"
            settings = config.settings.model_copy(update={"objectives": objectives})
            self.config = replace(config, settings=settings)
        for name in sorted(config.collapsed):
            place = config.base.places[name]
            warn(f"{place}: {name} is no longer swept, as this one value replaces the config's")
        if self._lacks_family:
            warn(NO_FAMILY)

    def task(self, position: int, design: Design) -> PointTask:
        """The key under which the design at this position is stored."""
        calibration = self.calibrations[design.common.calibration]
        key, effective = point_key(design, calibration, self.config.settings), design.effective()
        if effective is not design:
            self._effective_keys[key] = point_key(effective, calibration, self.config.settings)
        return PointTask(position, key)

    def simulation_of(self, task: PointTask) -> str:
        """A name that points share if they differ in idle keys alone, so that one run serves."""
        return self._effective_keys.get(task.key, task.key)

    def tasks(self, positions: Iterable[int]) -> list[PointTask]:
        """Each design once. Those with the same hardware, which share schedules, come together."""
        groups: dict[object, list[PointTask]] = {}
        seen = set()
        for position in positions:
            design = self.config.design_at(position)
            task = self.task(position, design)
            if task.key not in seen:
                seen.add(task.key)
                hardware = hash((design.workload.problem, design.machine.model_dump_json()))
                groups.setdefault(hardware, []).append(task)
        return [task for group in groups.values() for task in group]

    def design_of(self, task: PointTask) -> Design:
        """The design at its position."""
        return self.config.design_at(task.position)

    def work_for(self, task: PointTask) -> Callable[[Design], Record]:
        """What a worker does with that design."""
        return partial(points.simulate, key=task.key, settings=self.config.settings)

    def lost(self, task: PointTask, reason: str) -> Record:
        """The record of a point that its worker died on."""
        return points.record(self.design_of(task), task.key, "failed", reason)

    def _check(self, block: Block) -> set[str]:
        """Tries each value once, and returns the problems that it met."""
        problems = set()
        with block.locating():
            for design in map(block.design, block.probes()):
                if (path := design.common.calibration) not in self.calibrations:
                    self.calibrations[path] = calibration_digest(path)
                self.plugins |= {str(plugin): plugin.fingerprint for plugin in design.plugins}
                if isinstance(design.common.device, CellLibrary):
                    self.cell_libraries.add(design.device.family)
                self._lacks_family |= design.device.family == UNNAMED_FAMILY
                problems.add(design.workload.problem)
                self._fabrics.add(fabric_of(design.as_dict()))
            _refuse_if_hopeless(block)
        return problems


def _share_keys(config: Config) -> Config:
    """Lets a key that only some designs take apply to those.

    A key that no design takes is left in all of them, where it is reported as for one design.
    """
    taken: list[set[str]] = []
    for block in config.blocks:
        lenient = replace(block, optional=config.overridden)
        with block.locating():
            taken += (lenient.design(point).own_keys() for point in block.probes())
    used = frozenset(set.union(*taken))
    optional = (config.overridden & used) - set.intersection(*taken)
    blocks = tuple(replace(block, optional=optional, used=used) for block in config.blocks)
    return replace(config, blocks=blocks)


def _refuse_if_hopeless(block: Block) -> None:
    """A fixed key that no point can be built with is a mistake. A swept one is a finding."""
    errors = []
    for design in map(block.design, block.probes()):
        try:
            design.check()
        except InfeasibleError as error:
            if error.key in block.swept:
                return
            errors.append(error)
        except Exception:  # A plug-in's fault, which its points will report.
            return
        else:
            return
    raise errors[0]
