"""What a machine and a workload give the experiments. Each built-in is one module."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, Literal, Protocol, TypeAlias

from isosim.algorithms.workload import Workload
from isosim.errors import InfeasibleError
from isosim.experiments.keys import Keys
from isosim.models.calibration import Calibration, Estimate
from isosim.models.devices import Device
from isosim.models.image import Image
from isosim.models.structure import Structure
from isosim.registry import Registry, subclass_of
from isosim.simulator.engine import Engine
from isosim.strategies.traversal import STRATEGIES
from isosim.strategies.walks import WalkOptions

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware

EngineName: TypeAlias = Literal["native", "simpy"]


class Build(ABC):
    """One machine, loaded with one compiled workload."""

    image: Image

    @abstractmethod
    def engine(self, name: EngineName) -> Engine: ...

    @abstractmethod
    def structure(self) -> Structure: ...

    @abstractmethod
    def listing(self) -> str: ...

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        return calibration.estimate(self.structure(), device.family)

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """What one SHAKE256 takes."""
        raise InfeasibleError("workload: this machine cannot hash")

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """Further figures, such as the throughput of several cores. `cycles` are one run's."""
        return {}

    def basis(self) -> Mapping[str, str]:
        """Labels that differ from the rule: counts are simulated, and the rest is estimated."""
        return {}

    def notes(self) -> tuple[str, ...]:
        """What a reader of the result must know."""
        return ()

    def hardware(self) -> "Hardware | None":
        """What the Verilog is made from, if the machine has any."""
        return None

    def software(self) -> Mapping[str, str] | None:
        """For a processor: the text of each file that `export` writes in place of Verilog."""
        return None

    def export_notes(self) -> tuple[str, ...]:
        """What the export leaves out."""
        return ()


class MachineKeys(Keys, ABC):
    """A machine's hardware and compiler keys. The defaults are its paper's choices."""

    paper: ClassVar[str]
    """The preset that applies when none is named."""

    optimized: ClassVar[Mapping[str, object]] = {}
    """What the preset `optimized` changes in the paper's preset."""

    @classmethod
    def refit(cls) -> Mapping[str, float]:
        """The keys whose defaults are fitted to published cycles, fitted anew."""
        return {}

    @abstractmethod
    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the machine cannot run the workload."""

    @abstractmethod
    def load(self, workload: Workload, image: Image) -> Build: ...


class WorkloadKeys(Keys, ABC):
    @abstractmethod
    def workload(self) -> Workload: ...

    @property
    @abstractmethod
    def problem(self) -> str:
        """Such as "SIDH p751". Only designs for one problem compete on a front."""

    def walks(self) -> WalkOptions:
        return WalkOptions(STRATEGIES["ratio"])


class Preset(Protocol):
    def __call__(self, machine: str | None, /) -> Mapping[str, object]:
        """Defaults, `machine`, `workload` and `device` among them, given the user's machine."""


MACHINES = Registry[type[MachineKeys]](
    "machine", "isosim.experiments.machines", "KEYS", subclass_of(MachineKeys)
)
WORKLOADS = Registry[type[WorkloadKeys]](
    "workload", "isosim.experiments.workloads", "KEYS", subclass_of(WorkloadKeys)
)
PRESETS = Registry[Preset]("preset", "isosim.experiments.presets", "defaults")
