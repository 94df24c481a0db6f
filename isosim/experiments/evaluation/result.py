"""What one design point gives."""

from dataclasses import asdict, dataclass, field
from typing import Any, TypeAlias

from isosim.algorithms.workload import Data, Datum
from isosim.experiments.config.axes import Weights, axis_values
from isosim.models.technologies.area import Area

Text: TypeAlias = str | bool | list[str]
"""A datum in hexadecimal: an integer with 0x, bytes without, or a list of integers."""


@dataclass(frozen=True)
class RoutineProfile:
    """One routine in one phase. Cycles and operations are those of one call."""

    phase: str
    routine: str
    calls: int
    cycles: int
    products: int
    additions: int


@dataclass(frozen=True)
class Result:
    """None is unknown. Cycles, operations, time and energy cover the phases that papers total."""

    design: dict[str, Any]
    problem: str
    cycles: int
    cycles_spread: dict[str, float] | None
    """If `cycles` is the mean of several samples: `samples`, `min`, `max` and `deviation`."""
    phases: dict[str, int]
    inputs: dict[str, Text]
    outputs: dict[str, Text]
    verified: bool
    """The outputs equal those of the plain evaluation."""
    operations: dict[str, int]
    registers_used: int | None
    """The depth of the smallest register file that runs this code."""
    rom_bits: int
    """The program's memory: on a core, its program ROM and its strategy ROM."""
    ram_bits: int | None
    """The data's memory, with each copy that its ports need."""
    area: Area
    clock_mhz: float | None
    time_ms: float | None
    fits: bool | None
    """Whether the device holds it. None if that rests on an area that is unknown."""
    exceeded: list[str]
    """Each resource of the device that runs out."""
    extrapolated: list[str]
    """The estimates whose fits saw no design like this one, so that their error is unknown."""
    outside_fit: list[str]
    """The design keys that make them so."""
    errors: dict[str, float]
    """For each other estimate, the largest relative error on designs left out of its fit."""
    basis: dict[str, str]
    components: dict[str, Area]
    paths_ns: dict[str, float]
    system: dict[str, float]
    routines: list[RoutineProfile]
    notes: list[str]
    engine_seconds: float
    broken_limits: list[str] = field(default_factory=list)
    """Each of its config's limits that it does not meet."""
    energy_uj: float | None = None
    """That of one run, with the memories. It is unknown on an FPGA."""
    power_mw: float | None = None
    """The mean at the estimated clock, with every core at work."""
    components_uj: dict[str, float] = field(default_factory=dict)
    """Each component's share of `energy_uj`."""

    def figures(self, weights: Weights) -> dict[str, Any]:
        """Every figure and axis by name, with the design and the errors, as a sweep's row has."""
        figures = {**self.system, **self.area.as_dict(), **vars(self)}
        return figures | axis_values(figures, weights)

    def as_dict(self) -> dict[str, Any]:
        """As JSON holds it."""
        components = {name: area.as_dict() for name, area in self.components.items()}
        routines = [asdict(routine) for routine in self.routines]
        nested = {"area": self.area.as_dict(), "components": components, "routines": routines}
        return vars(self) | nested


def as_text(data: Data) -> dict[str, Text]:
    """Inputs or outputs in hexadecimal, as results show them. A truth value stays one."""

    def text(datum: Datum) -> Text:
        if isinstance(datum, bool):
            return datum
        if isinstance(datum, bytes):
            return datum.hex()
        return hex(datum) if isinstance(datum, int) else [hex(part) for part in datum]

    return {name: text(datum) for name, datum in data.items()}
