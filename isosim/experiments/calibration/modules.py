"""Measures the single Verilog modules whose costs shape the Xilinx models."""

import csv
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from isosim.design.machine import MACHINES
from isosim.models.technologies.module_costs import ModuleCost


def measure_modules(out: Path) -> None:
    """Synthesise every probed module with Yosys, and write the table of their costs."""
    from isosim.rtl.flows.characterisation import measure

    probes = [probe for name in MACHINES.names() for probe in MACHINES[name].probes()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(measure, probes))
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([ModuleCost._fields, *rows])
