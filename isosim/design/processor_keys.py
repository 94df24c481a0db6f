"""The keys of the machines that do one field operation at a time."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from isosim.design.keys import key
from isosim.design.machine import MachineKeys


class ProcessorKeys(MachineKeys):
    """What any such machine gains by: the fewest operations."""

    optimized: ClassVar[Mapping[str, object]] = {
        "formulas": "sike",
        "point_formulas": "minus3",
        "strategy": "machine-aware",
        "inversion": "short",
    }

    inversion: Literal["window", "short"] = key(
        "window", "The addition chain: 4-bit windows, or few products"
    )


def frequency_key(default: float, meaning: str) -> Any:
    """A design key for a clock in MHz that the user gives, where none can be estimated."""
    return key(default, meaning, "a number from 0.001 to 1,000", ge=0.001, le=1000)
