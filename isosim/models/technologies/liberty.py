"""A library of standard cells, as far as area and energy need it. OpenSTA reads its delays.

Whatever a file's units, figures here are in µm², pF, ns, pJ, nW and V.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from isosim.caches import cached
from isosim.errors import InputError
from isosim.models.technologies.boolean import Function, parse_function
from isosim.models.technologies.liberty_files import Node, is_left_out, parse_files

SPECIAL_CELLS = ("*lpflow_*", "*probe*")
"""Always left out, as in OpenROAD's flow: they are for power domains and for probing a chip."""
_PREFIXES = {"": 1, "m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}


class Table(NamedTuple):
    """The energy of one transition, by the input's slew and the output's load."""

    slews_ns: tuple[float, ...]
    loads_pf: tuple[float, ...]
    """Either has one entry if the energy does not depend on it."""
    pj: Any
    """An array with a row for each slew."""

    def at(self, slew_ns: float, load_pf: Any = 0.0) -> Any:
        """Linear between the entries, and beyond them. The load may be an array."""
        by_load = _interpolated(self.slews_ns, self.pj, slew_ns)
        return _interpolated(self.loads_pf, by_load, load_pf)


def _interpolated(index: Sequence[float], values: Any, at: Any) -> Any:
    if len(index) == 1:
        return values[0] + 0 * at
    points = np.asarray(index)
    left = np.clip(np.searchsorted(points, at) - 1, 0, len(points) - 2)
    share = (at - points[left]) / (points[left + 1] - points[left])
    return values[left] + share * (values[left + 1] - values[left])


class InternalPower(NamedTuple):
    """What a cell spends inside when one pin changes."""

    when: Function | None
    related_pins: tuple[str, ...]
    """For an output, the inputs whose change causes it."""
    rise: Table | None
    fall: Table | None
    supply: str
    """The `related_pg_pin`. A library may have a group for each supply, and those add up."""


class Pin(NamedTuple):
    """An input or an output of a cell."""

    name: str
    direction: str
    function: Function | None
    is_clock: bool
    clock_gate_role: str | None
    """In a clock gate: clock, enable, test or out."""
    rise_pf: float
    fall_pf: float
    """The upper ends of the capacitance's ranges, if the library gives ranges."""
    internal_power: tuple[InternalPower, ...]


class State(NamedTuple):
    """What a flip-flop or a latch stores, and when."""

    variables: tuple[str, ...]
    """The names that its outputs' functions have for the stored bit, and for its inverse."""
    next: Function | None
    clock: Function | None
    """A flip-flop stores as this rises, and a latch while it is 1."""
    clear: Function | None
    preset: Function | None


class Cell(NamedTuple):
    """A gate, a flip-flop, a latch or a clock gate."""

    name: str
    area: float
    leakage_nw: float
    pins: Mapping[str, Pin]
    storage: str | None
    """The group that holds its state: ff, latch or statetable."""
    state: State | None
    clock_gate: str | None
    """Its kind, such as latch_posedge, if it is a clock gate."""
    dont_use: bool
    """Whether the library itself keeps synthesis from choosing it."""
    has_three_states: bool


class Library(NamedTuple):
    """The cells of one or more files, without those that are left out."""

    family: str
    """Its name and a digest of its files, so that another corner or version is another family."""
    voltage: float | None
    cells: Mapping[str, Cell]
    is_ready: bool
    """Whether Yosys and OpenSTA can take its one file as it is."""

    @property
    def gate_area(self) -> float | None:
        """Of its smallest two-input NAND, if it has one."""
        nand = self._smallest(inputs=2, truth=0b0111)
        return nand.area if nand else None

    @property
    def buffer_name(self) -> str | None:
        """Of its smallest buffer, if it has one."""
        buffer = self._smallest(inputs=1, truth=0b10)
        return buffer.name if buffer else None

    def _smallest(self, inputs: int, truth: int) -> Cell | None:
        def is_such(cell: Cell) -> bool:
            functions = [pin.function for pin in cell.pins.values() if pin.function]
            is_plain = not (cell.storage or cell.dont_use or cell.has_three_states)
            tables = [(len(function.pins), function.truth) for function in functions]
            return is_plain and tables == [(inputs, truth)]

        cells = (cell for cell in self.cells.values() if cell.area and is_such(cell))
        return min(cells, key=lambda cell: (cell.area, cell.name), default=None)


def read_library(paths: Sequence[Path], leave_out: Sequence[str] = ()) -> Library:
    """The library in some files, which are read again only after one has changed."""
    try:
        versions = tuple((path.stat().st_mtime_ns, path.stat().st_size) for path in paths)
        return _read(tuple(paths), tuple(leave_out), versions)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(str(error)) from None


@cached(8)
def _read(paths: tuple[Path, ...], leave_out: tuple[str, ...], _versions: object) -> Library:
    files = parse_files(paths)
    cells: dict[str, Cell] = {}
    for file in files:
        try:
            cells |= {cell.name: cell for cell in _Reader(file.library).cells()}
        except (ValueError, LookupError) as error:
            raise ValueError(f"{file.path} is damaged: {error}") from None
    for pattern in leave_out:
        if not any(is_left_out(name, [pattern]) for name in cells):
            raise ValueError(f"leave_out: no cell of {paths[0]} matches {pattern!r}")
    left_out = tuple(name for name in cells if is_left_out(name, (*SPECIAL_CELLS, *leave_out)))
    # Other cells give other gates, and so need a fit of their own.
    chosen = " ".join(name for name in left_out if not is_left_out(name, SPECIAL_CELLS))
    digest = hashlib.sha256(b"".join(file.data for file in files) + chosen.encode())
    first = files[0]
    is_one_plain_file = len(files) == 1 and len(first.data) == paths[0].stat().st_size
    has_bare_expression = re.search(rb":[ \t]*[!(]", first.data)
    return Library(
        family=f"{first.library.arguments[0]}@{digest.hexdigest()[:8]}",
        voltage=_Reader(first.library).voltage,
        cells={name: cell for name, cell in cells.items() if name not in left_out},
        is_ready=is_one_plain_file and not left_out and not has_bare_expression,
    )


class _Reader:
    """Reads the cells of one file, with its units and its templates."""

    def __init__(self, library: Node) -> None:
        self.library, self.settings = library, library.attributes()
        self.ns = self._unit("time_unit", "1ns") / 1e-9
        self.pf = self._unit("capacitive_load_unit", "1pf") / 1e-12
        self.nw = self._unit("leakage_power_unit", "1nW") / 1e-9
        volts = self._unit("voltage_unit", "1V")
        self.pj = self.pf * volts**2
        self.voltage = float(self.settings.get("nom_voltage", 0)) * volts or None
        templates = library.groups("power_lut_template")
        self.templates = {template.arguments[0]: template.attributes() for template in templates}

    def _unit(self, name: str, default: str) -> float:
        text = self.settings.get(name, default)
        found = re.fullmatch(r"([\d.]+)[, ]*([munpf]?)[sfwv]", text.lower())
        if found is None:
            raise ValueError(f"its {name} is {text!r}")
        return float(found[1]) * _PREFIXES[found[2]]

    def cells(self) -> Iterator[Cell]:
        for cell in self.library.groups("cell"):
            given, pins = cell.attributes(), cell.groups("pin")
            yield Cell(
                name=cell.arguments[0],
                area=float(given.get("area", 0)),
                leakage_nw=float(given.get("cell_leakage_power") or self._leakage(cell)) * self.nw,
                pins={name: self._pin(name, pin) for pin in pins for name in pin.arguments},
                storage=next(filter(cell.groups, ("ff", "latch", "statetable")), None),
                state=next(map(_state, cell.groups("ff", "latch")), None),
                clock_gate=given.get("clock_gating_integrated_cell"),
                dont_use=given.get("dont_use") == "true",
                has_three_states=any(pin.groups("three_state") for pin in pins),
            )

    def _leakage(self, cell: Node) -> float:
        """Of all its supplies: the figure for any state, or else the mean of its states'."""
        states: dict[str, float] = defaultdict(float)
        for group in map(Node.attributes, cell.groups("leakage_power")):
            states[group.get("when", "")] += float(group["value"])
        default = float(self.settings.get("default_cell_leakage_power", 0))
        return states.get("", fmean(states.values() or [default]))

    def _pin(self, name: str, pin: Node) -> Pin:
        given = pin.attributes()

        def capacitance(edge: str) -> float:
            names = (f"{edge}_capacitance_range", f"{edge}_capacitance", "capacitance")
            return _numbers(next(filter(None, map(given.get, names)), "0"))[-1] * self.pf

        roles = ("clock", "enable", "test", "out")
        roles_had = (role for role in roles if given.get(f"clock_gate_{role}_pin") == "true")
        return Pin(
            name=name,
            direction=given.get("direction", ""),
            function=_function(given.get("function")),
            is_clock=given.get("clock") == "true",
            clock_gate_role=next(roles_had, None),
            rise_pf=capacitance("rise"),
            fall_pf=capacitance("fall"),
            internal_power=tuple(map(self._internal_power, pin.groups("internal_power"))),
        )

    def _internal_power(self, group: Node) -> InternalPower:
        given = group.attributes()
        return InternalPower(
            when=_function(given.get("when")),
            related_pins=tuple(given.get("related_pin", "").split()),
            rise=next(map(self._table, group.groups("rise_power", "power")), None),
            fall=next(map(self._table, group.groups("fall_power", "power")), None),
            supply=given.get("related_pg_pin", ""),
        )

    def _table(self, table: Node) -> Table:
        # The template `scalar` is built in, and has no variable.
        given = self.templates.get(table.arguments[0], {}) | table.attributes()
        axes = {
            given[f"variable_{number}"]: _numbers(given[f"index_{number}"])
            for number in (1, 2, 3)
            if f"variable_{number}" in given
        }
        values = np.reshape(_numbers(given["values"]), [*map(len, axes.values())])
        slew, load = "input_transition_time", "total_output_net_capacitance"
        # Of any other variable, such as a second output's load, the first entry is taken.
        values = values[tuple(slice(None) if name in (slew, load) else 0 for name in axes)]
        if [name for name in axes if name in (slew, load)] == [load, slew]:
            values = values.T
        slews, loads = axes.get(slew, [0.0]), axes.get(load, [0.0])
        return Table(
            tuple(at * self.ns for at in slews),
            tuple(at * self.pf for at in loads),
            np.reshape(values, (len(slews), len(loads))) * self.pj,
        )


def _state(group: Node) -> State:
    given = group.attributes()
    return State(
        variables=tuple(group.arguments),
        next=_function(given.get("next_state") or given.get("data_in")),
        clock=_function(given.get("clocked_on") or given.get("enable")),
        clear=_function(given.get("clear")),
        preset=_function(given.get("preset")),
    )


def _function(text: str | None) -> Function | None:
    return parse_function(text) if text else None


def _numbers(text: str) -> list[float]:
    return [float(number) for number in text.replace(",", " ").replace("\\", " ").split()]
