"""The key that every machine with an area has: how many cores work side by side."""

from collections.abc import Mapping
from typing import Annotated

from isosim.design.keys import ADDED, integer_key
from isosim.design.machine import MachineKeys


class HardwareKeys(MachineKeys):
    """A machine whose cores share nothing, so that each is a copy of the first."""

    cores: Annotated[int, ADDED] = integer_key(
        1, "Independent copies of the core, each at an operation of its own", 1, 256
    )

    @property
    def copies(self) -> int:
        """One for each core, unless a subclass has its own key `cores`, and so builds them all."""
        return self.cores if "cores" in self.added_defaults() else 1

    def throughput(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """Every core is always at work, and no transfer to or from the host is counted."""
        if clock_mhz is None or not cycles or "cores" not in self.added_defaults():
            return {}
        return {
            "operations_per_second": float(f"{self.cores * clock_mhz * 1e6 / cycles:.6g}"),
            "latency_ms": round(cycles / clock_mhz / 1000, 6),
        }
