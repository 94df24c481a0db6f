"""The best compiler choices that we know, on the machine's default hardware."""

from isosim.design.machine import MACHINES
from isosim.design.presets import PRESETS


def defaults(machine: str | None) -> dict[str, object]:
    """The machine's usual preset, with what its keys list as `optimized` over it."""
    keys = MACHINES[machine or "systolic"]
    return {**PRESETS[keys.paper](machine), **keys.optimized}
