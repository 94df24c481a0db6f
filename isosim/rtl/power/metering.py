"""Adds up the energy of a sample of windows: that of the gates, the memories and the leakage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from isosim.models.technologies.memories import Price
from isosim.rtl.power.circuit import CLOCK_PORT, Rows, unit_of
from isosim.rtl.power.netlist import HIGH
from isosim.rtl.power.pricing import PARTS, Figures, charges
from isosim.rtl.power.recording import Recording
from isosim.rtl.power.sampling import Sample, Share
from isosim.rtl.power.windows import Batch, Windows, sum_of_rows, sum_of_windows

_PJ_PER_NW_AT_1_MHZ = 1e-3
_ENABLE = re.compile(r"(read|write|enable)(_[a-z])?_i")


class Supply(NamedTuple):
    """What turns toggles, accesses and time into energy."""

    voltage: float
    clock_mhz: float
    macros: Mapping[str, tuple[str, Price]]
    """For each memory that has no gates: ram or rom, and its figures."""


class Metered(NamedTuple):
    """The energy of the whole run, in µJ."""

    units: dict[str, dict[str, float]]
    """By unit, and then by each of `PARTS`."""
    routines: dict[str, Share]
    logic_leakage_mw: float


def meter(windows: Windows, recording: Recording, sample: Sample, supply: Supply) -> Metered:
    """The windows are simulated twice, as a toggle's price depends on the levels in all of them."""
    circuit, netlist = windows.circuit, windows.circuit.netlist
    high, toggles = np.zeros(netlist.size), np.zeros(netlist.size)
    for batch in windows.simulate(recording):
        high += sum_of_windows(batch.values, sample.weights[batch.windows])
        toggles += sum_of_windows(batch.changes, sample.weights[batch.windows])
        # A pulse leaves the level of the low clock for half of the cycle.
        pulses, resting = batch.changes[circuit.is_clock], batch.values[circuit.is_clock]
        for sign, rows in ((1, pulses & ~resting), (-1, pulses & resting)):
            high[circuit.is_clock] += sign * sum_of_windows(rows, sample.weights[batch.windows]) / 2
    edges = np.where(circuit.is_clock, 2, 1)

    units: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(PARTS, 0.0))
    names, owners = circuit.owners()

    def add_of_cells(index: int, part: str, pj: Figures) -> None:
        for name, total in zip(names, np.bincount(owners[index], pj, len(names)), strict=True):
            units[name][part] += float(total) / 1e6

    pj_of_change = np.zeros(netlist.size)
    for index, part, nets, pj in charges(circuit, supply.voltage, high / sample.cycles):
        np.add.at(pj_of_change, nets, pj * edges[nets])
        add_of_cells(index, part, pj * edges[nets] * toggles[nets])

    pj_per_nw = _PJ_PER_NW_AT_1_MHZ / supply.clock_mhz
    for index, cells in enumerate(netlist.cells):
        leaked = cells.cell.leakage_nw * pj_per_nw * sample.cycles
        add_of_cells(index, "leakage", np.full(len(cells.names), leaked))
    for name, (_, price) in supply.macros.items():
        leaked = (price.leakage_nw or 0) * pj_per_nw * sample.cycles
        units[unit_of(f"{name}.")]["leakage"] += leaked / 1e6
    leakage_uj = sum(parts["leakage"] for parts in units.values())

    spent = np.full(len(sample.moments), leakage_uj * 1e6 / sample.cycles)
    for batch in windows.simulate(recording):
        weights = sample.weights[batch.windows]
        spent[batch.windows] += sum_of_rows(batch.changes, pj_of_change, len(weights))
        for name, (part, price) in supply.macros.items():
            for rows, each_pj in _accesses(netlist.memories[name], price, batch):
                pj = sum_of_rows(rows, np.full(len(rows), each_pj), len(weights))
                spent[batch.windows] += pj
                units[unit_of(f"{name}.")][part] += float(pj @ weights) / 1e6
    logic = (cells for cells in netlist.cells if not cells.in_rom)
    logic_nw = sum(cells.cell.leakage_nw * len(cells.names) for cells in logic)
    used = {name: parts for name, parts in units.items() if any(parts.values())}
    dearest_first = sorted(used.items(), key=lambda item: -sum(item[1].values()))
    return Metered(dict(dearest_first), sample.shares(spent), logic_nw / 1e6)


def _accesses(
    pins: Mapping[str, list[int]], price: Price, batch: Batch
) -> Iterator[tuple[Rows, float]]:
    """Rows that say when a memory is read, is written or gets new data, and what each 1 costs.

    The pins' names tell which they are. Each bit of a read enable is a port, and without one the
    memory reads in every cycle. The bits of a write enable are the parts of one word.
    """
    values, enables = batch.values, [pin for pin in pins if _ENABLE.fullmatch(pin)]
    writes = [values[pins[pin]] for pin in enables if pin.startswith("write")]
    reading = [net for pin in enables if not pin.startswith("write") for net in pins[pin]]
    reads = values[reading or [HIGH]]
    for port, rows in enumerate(writes):
        yield rows, (price.write_pj or 0) / len(rows)
        if "read_address_i" not in pins:  # Each port then either reads or writes.
            reads[port] &= ~np.bitwise_or.reduce(rows)
    yield reads, price.read_pj or 0
    for pin, nets in pins.items():
        if pin.endswith("_i") and "address" not in pin and pin not in (*enables, CLOCK_PORT):
            yield batch.changes[nets], price.data_toggle_pj or 0
