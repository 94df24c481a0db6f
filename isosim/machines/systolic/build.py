"""The systolic core with its program: its engines, its figures and its Verilog."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from isosim.design.machine import Build, EngineName
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.model.disassembly import disassemble
from isosim.machines.systolic.model.events import events
from isosim.machines.systolic.model.machine import (
    SystolicMachine,
)
from isosim.machines.systolic.model.notes import unit_notes
from isosim.machines.systolic.model.packing import StandIn, StoredProgram, stored_program
from isosim.machines.systolic.model.register_file_inventory import stored_bits
from isosim.machines.systolic.model.structure import structure
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.listing import listing
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.energy import Events
from isosim.models.technologies.structure import Structure
from isosim.models.technologies.technology import Technology
from isosim.simulator.engine import Engine, RoutineUse

if TYPE_CHECKING:
    from isosim.rtl.package import Hardware


@dataclass(frozen=True)
class SystolicBuild(Build):
    """One core, with the image that was compiled for it."""

    machine: SystolicMachine
    image: Image
    hashes: bool
    asked: Mapping[str, int]
    """The numbers of ports and adders that the keys give."""

    def engine(self, name: EngineName) -> Engine:
        """The native kernel, or the SimPy reference."""
        if name == "native":
            return native_engine(self.machine, self.image)
        from isosim.machines.systolic.engine.reference import SystolicReference

        return SystolicReference(self.machine, self.image)

    def structure(self, technology: Technology) -> Structure:
        """The core's parts, and a Keccak unit if the workload hashes."""
        return structure(self.machine, self.image, technology, self.hashes)

    def events(self, uses: Sequence[RoutineUse]) -> Events:
        """Each port's accesses, and each unit's work."""
        return events(self.machine, self.image, uses)

    def rom_bits(self) -> int:
        """As the Verilog holds both ROMs."""
        image, word, _ = self._stored
        return len(image.program) * word.width + strategy_rom(image).bits

    def stand_in(self) -> Image:
        """The program as it is stored, so packed if this one is."""
        return StandIn(**vars(self._stored.image))

    def ram_bits(self, technology: Technology) -> int:
        """The register file's."""
        return stored_bits(self.machine, technology)

    def listing(self) -> str:
        """The microcode as text."""
        return listing(self.image, partial(disassemble, self.machine, self.image))

    @property
    def keccak_unit(self) -> keccak.KeccakUnit:
        """The one that the key `hash_unit` names."""
        return keccak.UNITS[self.machine.hash_unit]

    def hash_cycles(self, absorbed_bytes: int, squeezed_bytes: int) -> int:
        """Those of one SHAKE256 on the Keccak unit."""
        return self.keccak_unit.busy_cycles(absorbed_bytes, squeezed_bytes)

    def notes(self) -> tuple[str, ...]:
        """Names the parts that were asked for and are not built, and those that are idle."""
        built, notes = self.implied(), list(unit_notes(self.machine, self.image))
        notes += (
            f"{name}: {built[name]} of {asked} are built, as more would not make it faster."
            for name, asked in self.asked.items()
            if asked != built[name]
        )
        if self.machine.hash_unit == "serial" and not self.hashes:
            notes.append("hash_unit: no unit is built, as the workload does not hash.")
        return tuple(notes)

    def implied(self) -> Mapping[str, object]:
        """The ports and adders that are built, and whether reads and writes share the ports."""
        wiring = self.machine.wiring
        built = {name: getattr(wiring, name) for name in ("read_ports", "write_ports", "adders")}
        return {"ports": "shared" if wiring.is_shared else "separate", **built}

    def hardware(self, technology: Technology) -> "Hardware | None":
        """None if a unit of the user's has no Verilog, or if the tasks' digits differ in width."""
        from isosim.machines.systolic.rtl.hardware import hardware

        core, stored = hardware(self.machine, technology), self._stored
        if core is None or self.image.digit_bits is None:
            return None
        return replace(
            core,
            digit_bits=self.image.digit_bits,
            hashes=self.hashes,
            variables={**core.variables, "program": stored},
            instruction_bits=stored.format.width,
            stored_image=stored.image,
        )

    def export_notes(self) -> tuple[str, ...]:
        """Says that packed ROMs do not match the listing."""
        note = (
            "The ROMs are packed to meet rom_limit_kbit. The listing shows the instructions that "
            "the core restores from them, at the addresses that they would have unpacked."
        )
        return (note,) if self.image.is_packed else ()

    @property
    def _stored(self) -> StoredProgram:
        return stored_program(self.image, self.machine.instruction)
