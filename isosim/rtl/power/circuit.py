"""Evaluates a netlist without delays, in many cycles at once.

A net's value is a row of 64-bit words, and each bit of the row belongs to another window of the
run. So one NumPy operation evaluates all the gates of one kind and depth in all the windows.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial, reduce
from operator import or_
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from isosim.errors import CheckError
from isosim.models.technologies.boolean import Function
from isosim.models.technologies.liberty import Cell, State
from isosim.rtl.power.netlist import HIGH, Cells, Netlist, Nets

Rows: TypeAlias = NDArray[np.uint64]
_Rule: TypeAlias = Callable[[Mapping[str, Rows]], Rows]
ONES = ~np.uint64(0)
CLOCK_PORT = "clk_i"
TOP_LEVEL = "top level"

_FLIP_FLOP_NAME = re.compile(r"([A-Za-z][\w.\[\]]*)\$_\w+")
"""Yosys's `rename -wire` gives the signal's name, and then the kind of flip-flop."""


class _Gates(NamedTuple):
    """Gates that compute the same function, and of which none feeds another."""

    rule: _Rule
    inputs: dict[str, Nets]
    outputs: Nets

    def only(self, chosen: NDArray[np.bool_]) -> "_Gates":
        inputs = {pin: nets[chosen] for pin, nets in self.inputs.items()}
        return _Gates(self.rule, inputs, self.outputs[chosen])

    def read_any(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        none = np.zeros(len(self.outputs), bool)
        return reduce(or_, (marked[nets] for nets in self.inputs.values()), none)


class Register(NamedTuple):
    """A flip-flop that holds a bit of a signal of the Verilog."""

    signal: str
    net: int
    """That of its state."""
    is_inverted: bool


class Circuit:
    """A netlist whose gates are in an order in which they can be evaluated."""

    def __init__(self, netlist: Netlist) -> None:
        self.netlist = netlist
        self._flip_flops = [cells for cells in netlist.cells if cells.cell.storage == "ff"]
        self._order = list(_in_order(netlist))
        self.is_clock = np.zeros(netlist.size, bool)
        """Whether a net carries the clock, whether gated or not."""
        self.is_clock[netlist.inputs[CLOCK_PORT]] = True
        self._clock_gates = []
        for gates in self._order:
            if (on_clock := gates.read_any(self.is_clock)).any():
                self.is_clock[gates.outputs[on_clock]] = True
                self._clock_gates.append(gates.only(on_clock))
        self.registers = [found for cells in self._flip_flops for found in _registers(cells)]
        self.nameless = sum(len(cells.names) for cells in self._flip_flops) - len(self.registers)
        """How many flip-flops synthesis made, which hold no signal of the Verilog."""

    def settle(self, values: Rows) -> None:
        """From the inputs and the flip-flops' states, sets every other net, with the clock low."""
        values[HIGH], values[self.netlist.inputs[CLOCK_PORT]] = ONES, 0
        _evaluate(self._order, values)

    def pulse(self, values: Rows) -> Rows:
        """Gives the flip-flops of a settled circuit their next states, where their gate is open.

        No pin changes. Returns the clock's nets as they are while the clock is high.
        """
        low = values[self.is_clock]
        clocks = [_apply(_storage(cells).clock, cells, values) for cells in self._flip_flops]
        values[self.netlist.inputs[CLOCK_PORT]] = ONES
        _evaluate(self._clock_gates, values)
        high = values[self.is_clock]
        for cells, before in zip(self._flip_flops, clocks, strict=True):
            storage = _storage(cells)
            state = cells.nets[storage.variables[0]]
            edge = before ^ _apply(storage.clock, cells, values)
            values[state] ^= edge & (values[state] ^ _apply(storage.next, cells, values))
            # No core of isosim's has an asynchronous reset. One in a user's unit acts at the edge.
            values[state] |= _apply(storage.preset, cells, values)
            values[state] &= ~_apply(storage.clear, cells, values)
        values[self.is_clock] = low
        return high

    def owners(self) -> tuple[list[str], list[Nets]]:
        """The core's units, and for each entry of `netlist.cells` the unit of each instance.

        Only flip-flops and memories keep their names, so a gate goes with one that it feeds.
        """
        units = {TOP_LEVEL: 0}

        def number(name: str) -> int:
            return units.setdefault(unit_of(name), len(units))

        fed, named = np.zeros(self.netlist.size, np.intp), {}
        for name, pins in self.netlist.memories.items():
            fed[[net for nets in pins.values() for net in nets]] = number(f"{name}.")
        for index, cells in enumerate(self.netlist.cells):
            if cells.in_rom or cells.cell.storage == "ff":
                named[index] = np.array([number(name) for name in cells.names])
                for nets in cells.nets.values():
                    fed[nets] = named[index]
        for gates in reversed(self._order):
            for nets in gates.inputs.values():
                fed[nets] = fed[gates.outputs]
        return list(units), [
            named[index] if index in named else fed[cells.nets[_outputs(cells.cell)[0]]]
            for index, cells in enumerate(self.netlist.cells)
        ]


def unit_of(name: str) -> str:
    """The instance at the core's top level in which a signal lies, without its `u_`."""
    instance = re.search(r"\bu_(\w+)\.", name)
    return instance[1] if instance else TOP_LEVEL


def _evaluate(order: list[_Gates], values: Rows) -> None:
    for rule, inputs, outputs in order:
        values[outputs] = rule({pin: values[nets] for pin, nets in inputs.items()})


def _outputs(cell: Cell) -> list[str]:
    return [name for name, pin in cell.pins.items() if pin.direction == "output"]


def _storage(cells: Cells) -> State:
    assert cells.cell.state is not None
    return cells.cell.state


def _apply(function: Function | None, cells: Cells, values: Rows) -> Rows:
    """In each instance. A function that the cell lacks is 0."""
    if function is None:
        return np.zeros(1, np.uint64)
    return _bitwise(function, {pin: values[cells.nets[pin]] for pin in function.pins})


def _bitwise(function: Function, pins: Mapping[str, Rows]) -> Rows:
    """As its value while the last pin is 0, and the change that a 1 there makes."""
    half = 2 ** len(function.pins) // 2
    if function.truth in (0, 2**2 ** len(function.pins) - 1):
        return np.full(1, ONES if function.truth else 0, np.uint64)
    high, low = divmod(function.truth, 2**half)
    rest, change = function.pins[:-1], pins[function.pins[-1]]
    if high ^ low != 2**half - 1:
        change = change & _bitwise(Function(rest, high ^ low), pins)
    return change ^ _bitwise(Function(rest, low), pins) if low else change


def _registers(cells: Cells) -> Iterator[Register]:
    """A cell whose next state is 1 when all its pins are 0 holds the inverse of its input."""
    storage = _storage(cells)
    is_inverted = bool(storage.next and storage.next.truth & 1)
    for name, net in zip(cells.names, cells.nets[storage.variables[0]], strict=True):
        if named := _FLIP_FLOP_NAME.fullmatch(name):
            yield Register(named[1], net, is_inverted)


def _rules(cell: Cell) -> Iterator[tuple[str, list[str], _Rule]]:
    """Each net that the cell drives within a cycle, with those that it follows, and how.

    A latch can only be that of a clock gate. That is open while the clock is low, so for the
    rising edge it is a wire.
    """
    if cell.clock_gate:
        role = {pin.clock_gate_role: name for name, pin in cell.pins.items()}
        enables = [role[name] for name in ("enable", "test") if name in role]
        yield (
            role["out"],
            [role["clock"], *enables],
            lambda pins: pins[role["clock"]] & reduce(or_, (pins[name] for name in enables)),
        )
        return
    if cell.state:
        state, inverse = cell.state.variables
        if cell.storage == "latch" and cell.state.next:
            yield state, list(cell.state.next.pins), partial(_bitwise, cell.state.next)
        yield inverse, [state], lambda pins: ~pins[state]
    for name in _outputs(cell):
        if (function := cell.pins[name].function) is None:
            raise CheckError(f"the library gives no function for the pin {name} of {cell.name}")
        yield name, list(function.pins), partial(_bitwise, function)


def _in_order(netlist: Netlist) -> Iterator[_Gates]:
    """Takes, again and again, the gates of each kind whose inputs are all known."""
    waiting = [
        _Gates(rule, {pin: cells.nets[pin] for pin in inputs}, cells.nets[output])
        for cells in netlist.cells
        for output, inputs, rule in _rules(cells.cell)
    ]
    is_unknown = np.zeros(netlist.size, bool)
    for gates in waiting:
        is_unknown[gates.outputs] = True
    while waiting:
        unknown, later = np.count_nonzero(is_unknown), []
        for gates in waiting:
            must_wait = gates.read_any(is_unknown)
            if not must_wait.all():
                yield gates.only(~must_wait)
                is_unknown[gates.outputs[~must_wait]] = False
            if must_wait.any():
                later.append(gates.only(must_wait))
        if later and np.count_nonzero(is_unknown) == unknown:
            raise CheckError("the netlist's gates form a loop with no flip-flop in it")
        waiting = later
