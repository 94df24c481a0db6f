"""What the systolic core asks of its multipliers."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from isosim.models.technologies.inventory import Inventory
from isosim.models.technologies.technology import Technology


class MultiplierTiming(NamedTuple):
    """Products start on the lanes in turn, and are collected in the same order."""

    lanes: int
    phases: int
    """Lane n starts only in a routine's cycles that equal n modulo this."""
    interleave: int
    """The least distance between starts on one lane."""
    latency: int
    """From a product's start to the first cycle in which it can be written."""
    overwrite_delay: int
    """From a start to the first cycle in which the lane's earlier product is overwritten."""


class Multiplier(ABC):
    """All the multipliers of one core. They give Montgomery products below 2p."""

    @property
    @abstractmethod
    def montgomery_bits(self) -> int:
        """R = 2^montgomery_bits exceeds 4p."""

    @property
    @abstractmethod
    def timing(self) -> MultiplierTiming:
        """When products may start, and when they are ready."""

    @abstractmethod
    def inventory(self, technology: Technology) -> Inventory | None:
        """What they consist of, or None if that is not known on this technology."""
