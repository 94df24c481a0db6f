"""A protocol: a program, and the host's part around it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from isosim.algorithms.element import Pair
from isosim.algorithms.program import Program

Datum: TypeAlias = int | bytes | tuple[int, ...]
Data: TypeAlias = Mapping[str, Any]
"""Inputs or outputs by name. Each is a `Datum`, and its workload knows of which type."""


class TaskRunner(ABC):
    """What the host drives: the plain evaluation, or a simulated machine."""

    @abstractmethod
    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        """Run a task on its input variables and return its outputs, charging `phase`."""

    @abstractmethod
    def shake256(self, phase: str, data: bytes, length: int) -> bytes:
        """`length` bytes of the SHAKE256 of `data`, charging `phase` for the hashing."""


class Workload(ABC):
    """Implementations are frozen dataclasses, so that pure results can be cached by content."""

    counted_phases: tuple[str, ...]
    """The phases that the papers total."""

    hashes = False
    """Whether the machine needs a Keccak unit."""

    varies: bool | None = None
    """Whether the inputs can change the cycles. With None, some are tried to find out."""

    notes: tuple[str, ...] = ()
    """What a reader of the result must know, such as what the host does uncounted."""

    # A property that existed at run time would forbid `self.program = ...` in a subclass.
    if TYPE_CHECKING:

        @property
        def program(self) -> Program:
            """The tasks that `perform` may run. It is the same for all inputs."""

    @abstractmethod
    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """Check the user's inputs, and draw the missing ones."""

    @abstractmethod
    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Run the protocol and return its outputs."""
