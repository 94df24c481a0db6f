"""Synthesises an export with Yosys, and counts its 7-series cells."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from isosim.models.technologies.area import Area
from isosim.rtl.flows.tools import make

# The LUTs that each cell occupies (Xilinx UG474).
_LUTS = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(("INV", "SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
}


class CellCounts(NamedTuple):
    area: Area
    """Yosys does not place, so there are no slices."""
    latches: int
    cells: Mapping[str, int]
    tool: str


def synthesise(directory: Path) -> CellCounts:
    make(directory, "synth", "yosys")
    report = json.loads((directory / "build/cells.json").read_bytes())
    return count_cells(report["design"]["num_cells_by_type"], report["creator"])


def count_cells(cells: Mapping[str, int], tool: str) -> CellCounts:
    def total(prefix: str) -> int:
        return sum(count for name, count in cells.items() if name.startswith(prefix))

    area = Area(
        luts=sum(_LUTS.get(name, 0) * count for name, count in cells.items()),
        ffs=total("FD"),
        slices=None,
        dsps=total("DSP48"),
        brams=total("RAMB36") + total("RAMB18") / 2,
    )
    return CellCounts(area, total("LD") + total("$_DLATCH"), cells, tool)
