"""Fits the three overheads of Carmela's control processor to the routines of Table 4."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from isosim.design.point import resolve
from isosim.experiments.reproductions.comparison import published_table
from isosim.machines.carmela.model.encoding import LANES, Opcode
from isosim.machines.carmela.model.machine import BUS_BITS, CarmelaMachine, ControlCycles
from isosim.machines.carmela.model.overheads import executed_opcodes, mac_cycles
from isosim.models.words import ceil_div
from isosim.workloads.sike.workload import parameter_sets

FITTED_ROUTINES = {
    "Get_4_Isogenies": "get_4",
    "Eval_4_Isogenies": "eval_4_x1",
    "Eval_3_Isogenies": "eval_3_x1",
}
"""The rows of Table 4 that have no loop, and whose formulas are the paper's sum for sum."""

LADDERS = "Ladder 3 Points (oa bits)", "Ladder 3 Points (ob bits-1)"


def table4() -> dict[tuple[int, str], dict[str, int]]:
    """The published cycles, by the MAC's bits and the prime, and then by operation."""
    columns: dict[tuple[int, str], dict[str, int]] = {}
    for row in published_table("massolino2020-table4"):
        mac_bits, operation = int(row.pop("mac_bits")), row.pop("operation")
        for prime, cycles in row.items():
            columns.setdefault((mac_bits, prime), {})[operation] = int(cycles)
    return columns


def batches_of(keys: Mapping[str, object]) -> dict[str, Counter[Opcode]]:
    """For each routine of a design, the batches of one call."""
    image = resolve(keys).build().image
    batches = {}
    for name, entry in image.routines.items():
        executed = executed_opcodes(image, entry)
        batches[name] = Counter({opcode: executed[opcode] for opcode in map(Opcode, LANES)})
    return batches


def fit_control_cycles() -> dict[str, float]:
    """Least squares on what Table 4's routines take beyond the cycles of our batches.

    Each routine gives one equation: its published cycles, less the MAC's, equal
    batches · issue + call + pointer loads · select.
    """
    terms, remainders = [], []
    parameters = {sizes.name: sizes for sizes in parameter_sets()}
    for (mac_bits, prime), column in table4().items():
        sizes = parameters[prime]
        machine = CarmelaMachine(sizes.prime.value, mac_bits)
        batches = batches_of({"machine": "carmela", "mac_bits": mac_bits, "prime": prime})
        rows = [(routine, float(column[row]), 0) for row, routine in FITTED_ROUTINES.items()]
        # If both ladders fetch as many words of the key, they differ only in their steps.
        if ceil_div(sizes.key_bits_2, BUS_BITS) == ceil_div(sizes.key_bits_3, BUS_BITS):
            ladder_2, ladder_3 = (column[row] for row in LADDERS)
            step = (ladder_3 - ladder_2) / (sizes.key_bits_3 - sizes.key_bits_2)
            rows.append(("three_point_step", step, 1))
        for routine, cycles, pointer_loads in rows:
            terms.append((batches[routine].total(), 1, pointer_loads))
            remainders.append(cycles - mac_cycles(machine, batches[routine]))
    fitted, *_ = np.linalg.lstsq(np.array(terms), np.array(remainders), rcond=None)
    return {
        name: round(float(cycles), 3)
        for name, cycles in zip(ControlCycles._fields, fitted, strict=True)
    }


def refit() -> dict[str, float]:
    """The defaults of the three design keys."""
    return {f"{name}_cycles": cycles for name, cycles in fit_control_cycles().items()}
