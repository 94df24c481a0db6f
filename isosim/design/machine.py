"""What a machine gives the experiments. Each built-in is a folder of `isosim/machines`."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from isosim.algorithms.workload import Workload
from isosim.design.keys import Keys
from isosim.errors import InfeasibleError
from isosim.models.image import Image
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.registry import Registry, subclass_of
from isosim.simulator.engine import Engine
from isosim.strategies.scheduling.analysis import Analysis
from isosim.strategies.walks.expansion import WalkOptions, walk_trees

if TYPE_CHECKING:
    from isosim.rtl.flows.characterisation import Probe
    from isosim.rtl.package import Hardware

EngineName: TypeAlias = Literal["native", "simpy"]


class Build(ABC):
    """One machine, loaded with one compiled workload."""

    image: Image

    @abstractmethod
    def engine(self, name: EngineName) -> Engine: ...

    @abstractmethod
    def structure(self, technology: Technology) -> Structure: ...

    @abstractmethod
    def listing(self) -> str: ...

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        return calibration.estimate(self.structure(device.technology), device.family)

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

    def hardware(self, technology: Technology) -> "Hardware | None":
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
    assumptions: ClassVar[tuple[str, ...]] = ()
    """The keys that are no design choices, such as a seed. `explain` does not vary them."""

    @abstractmethod
    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the machine cannot run the workload."""

    @abstractmethod
    def load(self, workload: Workload, image: Image) -> Build: ...

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        """For `explain`: the strategy of each walk, and each routine's lower bounds if known."""
        return Analysis({}, walk_trees(workload.program, walks))

    @classmethod
    def probes(cls) -> Iterable["Probe"]:
        """The Verilog modules whose synthesised cost shapes this machine's area and clock."""
        return ()


MACHINES = Registry[type[MachineKeys]](
    "machine", ["machines/*/keys.py"], "KEYS", subclass_of(MachineKeys)
)
