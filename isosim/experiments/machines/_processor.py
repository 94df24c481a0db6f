"""What the machines that do one field operation at a time share."""

from dataclasses import dataclass
from functools import partial

from isosim.experiments.backend import Build, EngineName
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.processor.disassembly import disassemble
from isosim.models.processor.machine import (
    SOFTWARE_PERMUTATION_CYCLES,
    Processor,
    software_hash_cycles,
)
from isosim.simulator.engine import Engine
from isosim.simulator.processor.native import native_engine


@dataclass(frozen=True)
class ProcessorBuild(Build):
    processor: Processor
    image: Image
    hashes: bool

    def engine(self, name: EngineName) -> Engine:
        if name == "native":
            return native_engine(self.processor, self.image)
        from isosim.simulator.processor.reference import ProcessorReference

        return ProcessorReference(self.processor, self.image)

    def listing(self) -> str:
        return listing(self.image, partial(disassemble, self.image))

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        return software_hash_cycles(absorbed_bytes, squeezed_bytes)

    def notes(self) -> tuple[str, ...]:
        note = (
            "SHAKE256 runs in software, and is not simulated: each permutation is charged an "
            f"estimated {SOFTWARE_PERMUTATION_CYCLES:,} cycles."
        )
        return (note,) if self.hashes else ()
