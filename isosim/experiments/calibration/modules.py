"""Measures the single Verilog modules whose costs shape the Xilinx models."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from isosim.design.machine import MACHINES
from isosim.experiments.config.outputs import check_outputs
from isosim.experiments.results.table_formats import csv_text
from isosim.models.technologies.module_costs import ModuleCost
from isosim.writing import write_whole


def measure_modules(out: Path) -> None:
    """Synthesise every probed module with Yosys, and write the table of their costs."""
    from isosim.rtl.flows.characterisation import measure

    check_outputs([out])
    probes = [probe for name in MACHINES.names() for probe in MACHINES[name].probes()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = list(pool.map(measure, probes))
    write_whole(out, csv_text(ModuleCost._fields, rows))
