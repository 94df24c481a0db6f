"""The keys that machines with an area share: their cores, their Keccak unit, and loading."""

from collections.abc import Mapping
from typing import Annotated

from isosim.design.keys import ADDED, integer_key, key
from isosim.design.machine import MachineKeys
from isosim.models.jobs import MOST_ENTRIES, Capacity
from isosim.models.keccak import HashUnit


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


class HashingKeys(MachineKeys):
    """A machine whose Verilog takes the shared Keccak unit."""

    hash_unit: Annotated[HashUnit, ADDED] = key(
        "parallel",
        "For a workload that hashes: Keccak does a round in each cycle, or a slice, or the host "
        "hashes",
    )


class LoadableKeys(HashingKeys, HardwareKeys):
    """A machine that can take its prime and its program as data.

    Each key that is named `max_...`, here or in a subclass, bounds what it can take.
    """

    loadable: Annotated[bool, ADDED] = key(
        False, "The host loads the prime, the constants and the program, so one core runs any job"
    )
    max_prime_bits: Annotated[int, ADDED] = integer_key(
        752, "If loadable: the widest prime", 2, 4096
    )
    max_key_bits: Annotated[int, ADDED] = integer_key(
        512, "If loadable: the most bits of all a task's scalars together", 1, 16_384
    )
    max_program_words: Annotated[int, ADDED] = integer_key(
        8192, "If loadable: the instructions that the program's memory holds", 2, MOST_ENTRIES
    )
    max_steps: Annotated[int, ADDED] = integer_key(
        4096, "If loadable: the calls of routines that the strategy's memory holds", 2, MOST_ENTRIES
    )

    def idle_keys(self) -> list[str]:
        """A fixed core has no use for the bounds."""
        bounds = [name for name in type(self).model_fields if name.startswith("max_")]
        return [*super().idle_keys(), *([] if self.loadable else bounds)]

    def capacity(self) -> Capacity | None:
        """The largest job that the core takes, or None if it is fixed."""
        bounds = (getattr(self, f"max_{name}") for name in Capacity._fields)
        return Capacity(*bounds) if self.loadable else None
