"""The cell of a library that stops a clock."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from isosim.models.technologies.liberty import Cell

_TRUE = 0b10
"""The truth table of a function that equals its one pin."""


class ClockGate(NamedTuple):
    """An integrated clock gate, or else a latch, which synthesis gives an AND."""

    cell: str
    signals: Mapping[str, str]
    """The signal on each pin: `clock`, `inverted_clock`, `enable`, `test`, `out` or `latched`."""

    @property
    def is_latch(self) -> bool:
        """Whether it only holds the enable."""
        return "latched" in self.signals.values()


def clock_gate_among(cells: Iterable[Cell]) -> ClockGate | None:
    """The smallest integrated gate for rising edges, or else the smallest plain latch.

    Libraries mark their gates `dont_use`, so that they are only placed on purpose, as here.
    """
    by_area = sorted(cells, key=lambda cell: (cell.area, cell.name))
    gates = (*map(_integrated, by_area), *map(_latch, by_area))
    return next(filter(None, gates), None)


def _integrated(cell: Cell) -> ClockGate | None:
    roles = {name: pin.clock_gate_role for name, pin in cell.pins.items() if pin.clock_gate_role}
    is_complete = {"clock", "enable", "out"} <= set(roles.values())
    is_for_rising_edges = (cell.clock_gate or "").startswith("latch_posedge")
    return ClockGate(cell.name, roles) if is_complete and is_for_rising_edges else None


def _latch(cell: Cell) -> ClockGate | None:
    state = cell.state
    if cell.storage != "latch" or cell.dont_use or not state or state.clear or state.preset:
        return None
    stored = (state.variables[:1], _TRUE)
    outputs = [name for name, pin in cell.pins.items() if pin.function == stored]
    if not (outputs and state.next and state.clock):
        return None
    if state.next.truth != _TRUE or len(state.next.pins + state.clock.pins) != 2:
        return None
    # It must be open while the clock is low.
    clock = "inverted_clock" if state.clock.truth == _TRUE else "clock"
    signals = {state.clock.pins[0]: clock, state.next.pins[0]: "enable", outputs[0]: "latched"}
    return ClockGate(cell.name, signals)
