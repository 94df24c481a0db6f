"""Prices a toggle of each net from the library's tables, as OpenSTA does before layout."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from isosim.models.technologies.energy import MEASURED_PARTS
from isosim.models.technologies.liberty import InternalPower, Pin
from isosim.rtl.power.circuit import Circuit
from isosim.rtl.power.netlist import Cells, Nets

Figures: TypeAlias = NDArray[np.float64]

PARTS = tuple(name.removesuffix("_uj") for name in MEASURED_PARTS)
"""What a measured energy is split into. `clock_net` charges the capacitance of the clock's pins."""
LOGIC_PARTS = ("clock_pins", "clock_gates", "flip_flops", "combinational")
"""Inside the flip-flops at an edge of the clock; the clock's gates; the flip-flops' other pins,
with the nets that they drive; and all other gates, with theirs."""

_SLEW_NS = 0.1
"""Of every net but the clock's, which is ideal."""


class Charge(NamedTuple):
    """What one pin costs in each instance of one entry of `Netlist.cells`."""

    cells: int
    """The entry's index."""
    part: str
    nets: Nets
    pj: Figures
    """For each toggle of the pin's net."""


def charges(circuit: Circuit, voltage: float, high: Figures) -> Iterator[Charge]:
    """`high` is the share of the time for which each net is high."""
    netlist, pj_per_pf = circuit.netlist, voltage**2 / 2
    rising, falling = np.zeros(netlist.size), np.zeros(netlist.size)
    for cells in netlist.cells:
        for pin in _pins(cells, "input"):
            np.add.at(rising, cells.nets[pin.name], pin.rise_pf)
            np.add.at(falling, cells.nets[pin.name], pin.fall_pf)
    load_pf = np.maximum(rising, falling)
    for index, cells in enumerate(netlist.cells):
        levels = {name: high[nets] for name, nets in cells.nets.items()}
        for pin in _pins(cells, "input"):
            nets = cells.nets[pin.name]
            on_clock = circuit.is_clock[nets]
            pj = np.where(on_clock, _input_pj(pin, 0, levels), _input_pj(pin, _SLEW_NS, levels))
            yield from _by_part(circuit, index, pin, pj)
            if on_clock.any():
                own_pj = pj_per_pf * max(pin.rise_pf, pin.fall_pf)
                yield Charge(index, "clock_net", nets, on_clock * own_pj)
        for pin in _pins(cells, "output"):
            nets = cells.nets[pin.name]
            on_clock, load = circuit.is_clock[nets], load_pf[nets]
            clocked = [name for name, other in cells.cell.pins.items() if other.is_clock]
            # A flip-flop's output changes with its clock, and never with its reset.
            arcs = [arc for arc in pin.internal_power if set(clocked) & set(arc.related_pins)]
            if cells.cell.storage == "ff" and arcs:
                inside = _output_pj(arcs, 0, load)
            else:
                arcs = list(pin.internal_power)
                inside = np.where(on_clock, *(_output_pj(arcs, ns, load) for ns in (0, _SLEW_NS)))
            yield from _by_part(circuit, index, pin, inside + ~on_clock * pj_per_pf * load)


def _pins(cells: Cells, direction: str) -> list[Pin]:
    return [pin for pin in cells.cell.pins.values() if pin.direction == direction]


def _by_part(circuit: Circuit, index: int, pin: Pin, pj: Figures) -> Iterator[Charge]:
    cells = circuit.netlist.cells[index]
    nets = cells.nets[pin.name]
    if cells.in_rom:
        yield Charge(index, "rom", nets, pj)
    elif cells.cell.storage == "ff":
        yield Charge(index, "clock_pins" if pin.is_clock else "flip_flops", nets, pj)
    else:
        gates_clock = np.any([circuit.is_clock[each] for each in cells.nets.values()], axis=0)
        yield Charge(index, "clock_gates", nets, pj * gates_clock)
        yield Charge(index, "combinational", nets, pj * ~gates_clock)


def _input_pj(pin: Pin, slew_ns: float, levels: Mapping[str, Figures]) -> Figures:
    """Each table counts as often as its condition holds, if the pins are independent.

    A table without a condition is the default. It would count the pin twice beside the others.
    """
    conditional = [(arc.when, arc) for arc in pin.internal_power if arc.when]
    no_load = np.zeros_like(levels[pin.name])
    if conditional:
        each = (when.probability(levels) * _pj(arc, slew_ns, no_load) for when, arc in conditional)
        return sum(each, no_load)
    return sum((_pj(arc, slew_ns, no_load) for arc in pin.internal_power), no_load)


def _output_pj(arcs: Sequence[InternalPower], slew_ns: float, load_pf: Figures) -> Figures:
    """For each supply, the mean over the inputs that could have caused the toggle."""
    counts = Counter(arc.supply for arc in arcs)
    shares = (_pj(arc, slew_ns, load_pf) / counts[arc.supply] for arc in arcs)
    return sum(shares, np.zeros_like(load_pf))


def _pj(arc: InternalPower, slew_ns: float, load_pf: Figures) -> Figures:
    """The mean of a rise and a fall."""
    edges = (table.at(slew_ns, load_pf) / 2 for table in (arc.rise, arc.fall) if table)
    return sum(edges, np.zeros_like(load_pf))
