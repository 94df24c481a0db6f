"""What every engine offers: the host's view of a core."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from isosim.errors import CheckError
from isosim.models.image import Port
from isosim.models.keccak import PARALLEL, KeccakUnit


class Write(NamedTuple):
    """One register write, which is what engines and the Verilog are compared by."""

    cycle: int
    register: int
    value: int


class RoutineUse(NamedTuple):
    """A routine's calls in one task, and what one call takes."""

    entry: int
    calls: int
    cycles: int
    products: int
    additions: int


class TaskRun(NamedTuple):
    """What an engine counted in one task."""

    cycles: int
    """From the host's start until the core is idle, the controller's cycles included."""
    routines: list[RoutineUse]
    """By entry."""
    writes: list[Write]
    """If traced, every register write in time order. Cycles count from the task's start."""
    jumps: Sequence[bool] = ()
    """For each step that may jump, in time order, whether it did."""


class Transaction(NamedTuple):
    """All that passes between the host and the core for one task."""

    task: str
    port: Port
    written: dict[int, int]
    key: int
    run: TaskRun
    read: dict[int, int]


class Hashing(NamedTuple):
    """One SHAKE256 that the host asked of the machine."""

    phase: str
    message: bytes
    digest: bytes
    unit: KeccakUnit = PARALLEL

    @property
    def busy_cycles(self) -> int:
        """Those of its permutations in an export."""
        return self.unit.busy_cycles(len(self.message), len(self.digest))


class Engine(ABC):
    """One core, loaded with an image. Registers keep their values from task to task."""

    name: ClassVar[str] = "native"
    """What `--engine` calls engines of this kind."""

    @abstractmethod
    def write(self, register: int, value: int) -> None:
        """Sets a register from outside, between tasks. It takes no cycle.

        In a word of two registers, a write to the real part also clears the imaginary part.
        """

    @abstractmethod
    def read(self, register: int) -> int | None:
        """The register's value, or None if nothing was ever written to it."""

    @abstractmethod
    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Raises `HazardError` if the image asks for what the hardware cannot do."""


def read_outputs(engine: Engine, port: Port) -> dict[int, int]:
    """What the task left in each of its outputs' registers."""
    read = {}
    for register in port.output_registers:
        value = engine.read(register)
        if value is None:
            raise CheckError(f"output register {register} was never written")
        read[register] = value
    return read
