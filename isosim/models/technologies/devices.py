"""What a design can be built on: FPGAs with their capacities, and libraries of cells."""

import csv
import math
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from isosim.caches import constant
from isosim.errors import ToolError
from isosim.models.technologies.area import UNITS, Area, Resources
from isosim.models.technologies.cells import GATED_CELLS, STANDARD_CELLS
from isosim.models.technologies.clock_gates import ClockGate
from isosim.models.technologies.ecp5 import ECP5
from isosim.models.technologies.energy import weighted_sum, with_memory
from isosim.models.technologies.liberty import SPECIAL_CELLS, Library, read_library
from isosim.models.technologies.liberty_files import located
from isosim.models.technologies.memories import IHP_GATE_UM2, Macros, ihp_macros
from isosim.models.technologies.rom_gates import RomSize, rom_size
from isosim.models.technologies.structure import COUNTED, Component, Structure, Terms
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import SERIES_7, ULTRASCALE_PLUS

REFERENCE_FAMILY = "virtex7"
UNNAMED_FAMILY = "unnamed"
"""Of a device that is given by its capacities alone. No fit has seen it."""
TECHNOLOGIES = {
    UNNAMED_FAMILY: SERIES_7,
    "virtex7": SERIES_7,
    "artix7": SERIES_7,
    "ultrascale+": ULTRASCALE_PLUS,
    "ecp5": ECP5,
}
"""By family. Each library of standard cells is a family of its own."""
_LUTS_A_CLB = 8


def technology_of(family: str) -> Technology:
    """What the devices of a family are built from."""
    return TECHNOLOGIES.get(family, STANDARD_CELLS)


class Device(NamedTuple):
    """An FPGA, or a library of standard cells."""

    name: str
    family: str
    """Devices of one family share their fits."""
    capacity: Resources
    """A resource that is left out has no limit."""
    part: str | None = None
    """An FPGA's full name for Vivado."""
    liberty: tuple[str, ...] = ()
    """A library's files. A path may start with $PDK_ROOT."""
    gate_area: float | None = None
    """One gate equivalent of a library, in µm²."""
    buffer_name: str | None = None
    """The library's smallest buffer, which synthesis takes to drive each path's first gate."""
    leave_out: tuple[str, ...] = ()
    """Patterns for the further cells that synthesis may not use."""
    memories: Macros | None = None
    """What a library's memories are made of."""
    is_ready: bool = True
    """Whether the tools can take the library's one file as it is."""
    origin: str = ""
    """Where to get a built-in library."""
    clock_gate: ClockGate | None = None
    """None if a library has neither a clock gate nor a latch."""
    gates_clocks: bool = False
    """Whether the design has `clock_gating`, which only standard cells allow."""

    @property
    def technology(self) -> Technology:
        """What the device is built from."""
        return GATED_CELLS if self.gates_clocks else technology_of(self.family)

    @property
    def files(self) -> list[Path]:
        """Where the library is on this computer."""
        return [*map(located, self.liberty)]

    @property
    def left_out(self) -> tuple[str, ...]:
        """The patterns of all the cells that synthesis may not use."""
        return *SPECIAL_CELLS, *self.leave_out

    def library(self) -> Library:
        """Reads the library's files, which only the tools need."""
        for file in self.files:
            if not file.is_file():
                raise ToolError(f"the library {self.name} is not at {file}. {self.origin}".strip())
        return read_library(self.files, self.leave_out)

    def with_memories(self, structure: Structure) -> Structure:
        """The same machine, with its memories priced and timed. An FPGA's is unchanged."""
        if self.memories is None or self.gate_area is None:
            return structure
        macros, um2_a_kge = self.memories, 1000 * self.gate_area
        paths = dict(structure.paths)

        def priced(part: Component) -> Component:
            if part.memory_bits and not part.memories:
                return part
            bill = macros.bill([one.shape for one in part.memories for _ in range(one.copies)])
            if bill.access_ns:
                paths[f"{part.name}'s macros"] = {COUNTED: bill.access_ns}
            rom: Terms = {COUNTED: bill.rom_um2 / um2_a_kge} if bill.rom_um2 else {}
            energy, is_gated = part.energy, self.gates_clocks
            for memory in part.memories:
                shape, copies, words, *_ = memory
                price = bill.prices.get(shape) or rom_size(tuple(words), shape.bits, is_gated)
                energy = with_memory(energy, memory, price, is_gated)
                if isinstance(price, RomSize):
                    rom = dict(weighted_sum((1, rom), (copies, price.terms)))
            return part._replace(rom=rom, ram_kge=round(bill.ram_um2 / um2_a_kge, 3), energy=energy)

        components = tuple(map(priced, structure.components))
        # The macros alone say nothing of a clock for which the logic has no path.
        return structure._replace(components=components, paths=structure.paths and paths)

    def with_um2(self, area: Area) -> Area:
        """The same area, with its gate equivalents also in µm² of this library."""
        if self.gate_area is None or area.kge is None:
            return area
        return area._replace(um2=round(1000 * area.kge * self.gate_area))

    def exceeded(self, area: Area) -> list[str]:
        """A sentence for each resource that runs out."""
        return [
            f"{name}: needs {used:,}, and {self.name} has {limit:,}"
            for name, used in area.known().items()
            if (limit := self.capacity.get(name)) is not None and used > limit
        ]

    def unchecked(self, used: Resources) -> list[str]:
        """A sentence for each resource that has a limit, and of which the amount is unknown."""
        limits = dict(self.capacity)
        # No open tool packs the CLBs of UltraScale+, but they hold all the LUTs that it has.
        hold_all = (limits.get("luts") or math.inf) <= _LUTS_A_CLB * (limits.get("slices") or 0)
        if self.technology is ULTRASCALE_PLUS and hold_all:
            del limits["slices"]
        return [
            f"{name}: unknown for this design, so it may not fit the {limit:,} of {self.name}"
            for name, amount in used.items()
            if amount is None and (limit := limits.get(name)) is not None
        ]

    def fits(self, area: Area) -> bool | None:
        """None if nothing is known to run out, but the logic or a limited resource is unknown."""
        if self.exceeded(area):
            return False
        used = area._asdict()
        is_unknown = self.unchecked(used) or used.get(self.technology.resources[0]) is None
        return None if is_unknown else True


# Oklahoma State University's 0.18 µm cells.
OSU018 = Device(
    "osu018",
    "osu018_stdcells@86f79b20",
    capacity={},
    liberty=("/usr/share/qflow/tech/osu018/osu018_stdcells.lib",),
    gate_area=24,
    buffer_name="BUFX2",
    clock_gate=ClockGate("LATCH", {"CLK": "inverted_clock", "D": "enable", "Q": "latched"}),
    memories=ihp_macros(gate_area=24, volts=1.8),
    origin="It comes with Debian's qflow-tech-osu018.",
)
# IHP's 130 nm cells at 1.2 V and 25 °C, as of commit 5cccb16 of its PDK.
SG13G2 = Device(
    "sg13g2",
    "sg13g2_stdcell_typ_1p20V_25C@7677a891",
    capacity={},
    liberty=("$PDK_ROOT/ihp-sg13g2/libs.ref/sg13g2_stdcell/lib/sg13g2_stdcell_typ_1p20V_25C.lib",),
    gate_area=IHP_GATE_UM2,
    buffer_name="sg13g2_buf_1",
    clock_gate=ClockGate("sg13g2_lgcp_1", {"CLK": "clock", "GATE": "enable", "GCLK": "out"}),
    memories=ihp_macros(),
    origin="Set PDK_ROOT to a clone of github.com/IHP-GmbH/IHP-Open-PDK.",
)
BUILT_IN_LIBRARIES = {library.name: library for library in (OSU018, SG13G2)}


@constant
def named_devices() -> Mapping[str, Device]:
    """Those that the key `device` takes by name."""
    text = (files(__package__) / "devices.csv").read_text("utf-8")
    devices = {}
    for row in csv.DictReader(text.splitlines()):
        capacity = {name: int(row[name]) for name in UNITS if row.get(name)}
        devices[row["name"]] = Device(row["name"], row["family"], capacity, row["part"] or None)
    return devices | BUILT_IN_LIBRARIES
