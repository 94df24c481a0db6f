"""What a machine gives the experiments. A built-in is a folder of `isosim/machines`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, TypeAlias

from isosim.algorithms.workload import Workload
from isosim.compiler.scheduling.analysis import Analysis
from isosim.design.keys import Keys
from isosim.design.offers import Offer
from isosim.errors import InfeasibleError, InputError
from isosim.models.image import Image
from isosim.models.jobs import Job
from isosim.models.keccak import PARALLEL, KeccakUnit
from isosim.models.listing import listing
from isosim.models.technologies.area import UNKNOWN_AREA
from isosim.models.technologies.calibration import Calibration, Estimate
from isosim.models.technologies.devices import Device
from isosim.models.technologies.energy import Events
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for
from isosim.registry import Registry, subclass_of
from isosim.simulator.engine import Engine, RoutineUse
from isosim.strategies.expansion import WalkOptions, walk_trees
from isosim.strategies.stages import RoutineCycles

if TYPE_CHECKING:
    from isosim.compiler.driver import Compilation
    from isosim.rtl.package import Hardware

EngineName: TypeAlias = Literal["native", "simpy"]


class Build(ABC):
    """One machine, loaded with one compiled workload."""

    image: Image

    @abstractmethod
    def engine(self, name: EngineName) -> Engine:
        """A new engine, with the image in it. A machine with one engine may ignore `name`."""

    def structure(self, technology: Technology) -> Structure:
        """What area and clock are worked out from. Without components, both are unknown."""
        return Structure("unknown", (), {}, {})

    def events(self, uses: Sequence[RoutineUse]) -> Events:
        """How often these calls cause each event that the duties of its components name."""
        return {}

    def rom_bits(self) -> int:
        """Those of the program and strategy ROMs, by default as an export's files hold them."""
        image = self.image
        program_bits = len(image.program) * bits_for(max(image.program))
        return program_bits + len(image.strategy) * image.step_format.width

    def stand_in(self) -> Image:
        """An image of this one's size, with which other hardware is estimated but never run."""
        return self.image

    def ram_bits(self, technology: Technology) -> int | None:
        """Those of the memory that holds the data, with all its copies. None is unknown."""
        return None

    def listing(self) -> str:
        """The image as text. A machine without a disassembler shows its words in hexadecimal."""
        return listing(self.image, lambda words: map(hex, words))

    def estimate(self, calibration: Calibration, device: Device) -> Estimate:
        """The area and the clock on this device."""
        structure = self.structure(device.technology)
        if not isinstance(structure, Structure):
            raise InputError(
                f"machine: {type(self).__name__}.structure must return a Structure, "
                f"such as Structure.given(...), not {structure!r}"
            )
        if not structure.components:
            return Estimate(UNKNOWN_AREA, None, {}, {}, {}, ())
        return calibration.estimate(device.with_memories(structure), device.family)

    @property
    def keccak_unit(self) -> KeccakUnit:
        """The one that its export has, if that hashes."""
        return PARALLEL

    def job(self) -> Job | None:
        """What the host loads before it runs a task, if the core is loadable."""
        return None

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """What one SHAKE256 takes."""
        raise InfeasibleError("workload: this machine cannot hash, as its Build has no hash_cycles")

    def system_figures(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """Further figures, such as the throughput of several cores. `cycles` are one run's."""
        return {}

    def basis(self) -> Mapping[str, str]:
        """Labels that differ from the rule: counts are simulated, and the rest is estimated."""
        return {}

    def notes(self) -> tuple[str, ...]:
        """What a reader of the result must know."""
        return ()

    def implied(self) -> Mapping[str, object]:
        """The choices that follow from several keys, so that `explain` can name a side effect."""
        return {}

    def cycle_notes(self, cycles: int, calls: Mapping[int, int]) -> tuple[str, ...]:
        """Notes on one run, in whose `cycles` the routine at each entry had so many `calls`."""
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

    paper: ClassVar[str] = "neutral"
    """The preset that applies when none is named."""

    optimized: ClassVar[Mapping[str, object]] = {}
    """What the preset `optimized` changes in the paper's preset."""
    assumptions: ClassVar[tuple[str, ...]] = ()
    """The keys that are no design choices, such as a seed. `explain` does not vary them."""
    also_tried: ClassVar[Mapping[str, tuple[object, ...]]] = {}
    """Values that `explain` tries for a key, where halving and doubling would not find them."""
    draft_keys: ClassVar[Mapping[str, object]] = {}
    """The values with which `explore` compiles quickly, for a design that it may not keep."""
    program_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that change which routines are called, and so need a new `compilation`."""

    @abstractmethod
    def compile(self, workload: Workload, walks: WalkOptions) -> Image:
        """Raises `InfeasibleError` if the machine cannot run the workload."""

    @abstractmethod
    def load(self, workload: Workload, image: Image) -> Build:
        """The machine that these keys describe, with the image that `compile` gave."""

    @property
    def copies(self) -> int:
        """How many times the hardware of its `Build` is there."""
        return 1

    def files(self) -> dict[str, str]:
        """A digest of each file of the user's that these keys name, by a description."""
        return {}

    def throughput(self, cycles: int, clock_mhz: float | None) -> Mapping[str, float]:
        """The figures of all those copies, where the `Build` gives none of its own."""
        return {}

    def analyse(self, workload: Workload, walks: WalkOptions) -> Analysis:
        """For `explain`: the strategy of each walk, and each routine's lower bounds if known."""
        if compilation := self.compilation(workload, walks):
            return compilation.analysis()
        return Analysis({}, walk_trees(workload.program, walks))

    def offers(self, workload: Workload, technology: Technology) -> Sequence[Offer]:
        """For `explore`: the kinds of design that make sense, whatever keys the user set."""
        return ()

    def compilation(self, workload: Workload, walks: WalkOptions) -> "Compilation | None":
        """The image with what it was made from, if the machine also has `routine_cycles`."""
        return None

    def routine_cycles(self, workload: Workload) -> RoutineCycles:
        """Times any routine on this hardware, so that `explore` need not compile every design."""
        raise NotImplementedError


MACHINES = Registry[type[MachineKeys]](
    "machine", ["machines/*/keys.py"], "KEYS", subclass_of(MachineKeys)
)
