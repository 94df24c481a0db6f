"""What the tools measured of one design, as an export and a sweep's store keep it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError

from isosim.experiments.config.axes import CELL_FIGURES, ENERGY_FIGURES, FIGURES
from isosim.models.technologies.energy import MEASURED_PARTS

ENERGY_DETAILS = ("sampling_error_uj", "logic_pj_per_cycle", "leakage_mw")
MEASURED_ENERGY = (*ENERGY_FIGURES, *ENERGY_DETAILS, *MEASURED_PARTS)
"""What `isosim power` adds to a measurement's figures, beside the `cycles` of its run."""


@dataclass(frozen=True)
class KeptMeasurement:
    """The result of a technology's best flow on one export."""

    __pydantic_config__ = ConfigDict(allow_inf_nan=False)

    version: Literal[1]
    sources: str
    """A digest of the files that were measured."""
    basis: Literal["synthesised", "routed"]
    tool: str
    figures: dict[str, int | float]
    """The resources, the clock and the energy, as far as the tools measure them."""
    clocks_mhz: list[float] = field(default_factory=list)
    """With each of the router's seeds. It is empty unless the design was routed."""
    critical_path: dict[str, Any] | None = None
    notes: list[str] = field(default_factory=list)
    """The export's, which say what the estimate covers and the Verilog does not."""
    cosimulated: bool = False
    """Whether these same files matched the simulator."""

    def text(self) -> str:
        """As JSON."""
        return _FORMAT.dump_json(self, indent=1).decode()

    @staticmethod
    def parse(text: bytes) -> "KeptMeasurement | None":
        """None if the text is damaged."""
        try:
            return _FORMAT.validate_json(text)
        except ValidationError:
            return None


_FORMAT = TypeAdapter(KeptMeasurement)


def path_in_words(critical_path: dict[str, Any] | None) -> str:
    """The modules along a critical path, for a table's cell."""
    return " > ".join(map(str, (critical_path or {}).get("modules", ())))


def measured_cells(row: Mapping[str, Any]) -> dict[str, object]:
    """What is known of the measurement of a sweep's row, under names that start `measured_`."""
    if "measured" not in row:
        return {}
    measured = row["measured"]
    names = ("basis", "tool", *FIGURES, *CELL_FIGURES, *ENERGY_FIGURES, "pareto")
    cells = {name: measured.get(name) for name in names if name != "cycles"}
    cells["clocks_mhz"] = " ".join(map(str, measured["clocks_mhz"]))
    cells["critical_path"] = path_in_words(measured["critical_path"])
    return {f"measured_{name}": cell for name, cell in cells.items() if cell not in (None, "")}
