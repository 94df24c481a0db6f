"""Reads the netlist of library cells that Yosys writes as Verilog."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from isosim.errors import CheckError
from isosim.models.technologies.liberty import Cell, Library

Nets: TypeAlias = NDArray[np.intp]
LOW, HIGH = 0, 1
"""The numbers of the two constant nets."""

_NAME = r"\\?((?<=\\)\S+|[\w$]+)\s*"
_MODULE = re.compile(rf"^module {_NAME}\(.*?\);(.*?)^endmodule", re.DOTALL | re.MULTILINE)
_WIRE = re.compile(rf"(input|output|wire) (?:signed )?(?:\[(\d+):(\d+)\] )?{_NAME}")
_INSTANCE = re.compile(rf"{_NAME}(?:#\(.*?\n *\) )?{_NAME}\((.*)\)", re.DOTALL)
_CONNECTION = re.compile(r"\.(\w+)\((.*)\)")
_OPERAND = re.compile(rf"(\d+)'s?([bdh])(\w+)|{_NAME}(?:\[(\d+)(?::(\d+))?\])?")
_BASES = {"b": 2, "d": 10, "h": 16}


class Cells(NamedTuple):
    """All the instances of one library cell, either in the logic or in the ROMs."""

    cell: Cell
    in_rom: bool
    names: list[str]
    nets: dict[str, Nets]
    """Each instance's net on every pin. The variables of the cell's state have nets as well."""


@dataclass(frozen=True)
class Netlist:
    """A flat netlist, whose nets are numbered from 0 up."""

    size: int
    cells: list[Cells]
    inputs: dict[str, int]
    """The net of each bit of an input port, by its name in the Verilog, such as `data_i[3]`."""
    outputs: dict[str, int]
    """Also those of the ROMs' gates, which are kept apart from what the logic gets."""
    memories: dict[str, dict[str, list[int]]]
    """The instances that are no cells, with the logic's nets on each pin, the lowest bit first."""


def read_netlist(text: str, top: str, library: Library, roms: str = "") -> Netlist:
    """`roms` has a module for each kind of memory in `text` that is made of gates."""
    tops = dict(_MODULE.findall(text))
    if top not in tops:
        raise CheckError(f"the netlist has no whole module {top}; `isosim synth` writes it again")
    reader = _Reader(library, dict(_MODULE.findall(roms)))
    reader.read(tops[top], "")
    source = reader.sources()

    def bits_of(direction: str) -> dict[str, int]:
        ports = reader.ports[direction].items()
        return {bit: source[net] for name, nets in ports for bit, net in bit_names(name, nets)}

    cells = [
        Cells(library.cells[kind], in_rom, names, {pin: source[at] for pin, at in pins.items()})
        for (kind, in_rom), (names, pins) in reader.cells.items()
    ]
    memories = {
        name: {pin: source[nets].tolist() for pin, nets in pins.items()}
        for name, pins in reader.memories.items()
    }
    return Netlist(len(source), cells, bits_of("input"), bits_of("output"), memories)


def bit_names(name: str, nets: list[int]) -> Iterator[tuple[str, int]]:
    """Each net of a port, with the name of its bit."""
    return ((f"{name}[{bit}]" if nets[1:] else name, net) for bit, net in enumerate(nets))


class _Reader:
    """Gathers the cells of a module, and those of the ROMs in it."""

    def __init__(self, library: Library, roms: Mapping[str, str]) -> None:
        self.cells: dict[tuple[str, bool], tuple[list[str], dict[str, list[int]]]] = defaultdict(
            lambda: ([], defaultdict(list))
        )
        self.memories: dict[str, dict[str, list[int]]] = {}
        self.ports: dict[str, dict[str, list[int]]] = {"input": {}, "output": {}}
        self._library, self._roms = library, roms
        self._numbers = count(HIGH + 1)
        self._assigned: dict[int, int] = {}

    def read(self, body: str, prefix: str) -> None:
        """`prefix` goes before the names of the module's ports and instances."""
        wires: dict[str, dict[int, int]] = {}
        for statement in map(str.strip, body.split(";")[:-1]):
            if wire := _WIRE.fullmatch(statement):
                kind, high, low, name = wire.groups()
                if name not in wires:
                    wires[name] = {bit: next(self._numbers) for bit in _span(low, high)}
                if kind != "wire":
                    self.ports[kind][prefix + name] = list(wires[name].values())
            elif statement.startswith("assign "):
                targets, _, values = statement.removeprefix("assign ").partition(" = ")
                self._assigned.update(zip(_nets(targets, wires), _nets(values, wires), strict=True))
            elif instance := _INSTANCE.fullmatch(statement):
                pins = {pin: _nets(text, wires) for pin, text in _CONNECTION.findall(instance[3])}
                self._add(instance[1], prefix + instance[2], pins, in_rom=bool(prefix))
            else:
                raise CheckError(f"the netlist has a line that is no cell: {statement[:80]!r}")

    def sources(self) -> Nets:
        """For each net, the one that drives it through any number of `assign`s."""
        source = np.arange(next(self._numbers))
        source[list(self._assigned)] = list(self._assigned.values())
        for _ in range(len(source).bit_length()):
            source = source[source]
        return source

    def _add(self, kind: str, name: str, pins: dict[str, list[int]], in_rom: bool) -> None:
        if cell := self._library.cells.get(kind):
            names, nets = self.cells[kind, in_rom]
            names.append(name)
            for pin in (*cell.pins, *(cell.state.variables if cell.state else ())):
                nets[pin] += pins.get(pin) or [next(self._numbers)]
            return
        self.memories[name] = pins
        if kind in self._roms:
            self.read(self._roms[kind], f"{name}.")
            for pin, outer in pins.items():
                inner = self.ports["input"].pop(f"{name}.{pin}", [])
                self._assigned.update(zip(inner, outer, strict=False))


def _span(low: str | None, high: str | None) -> range:
    """The indices from a range's right end to its left."""
    first, last = int(low or 0), int(high or 0)
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def _nets(expression: str, wires: Mapping[str, dict[int, int]]) -> list[int]:
    """Of a wire, a part of one, a constant, or a concatenation of those, the lowest bit first."""
    nets: list[int] = []
    for width, base, digits, name, high, low in reversed(_OPERAND.findall(expression)):
        if width:
            value = int(digits.replace("x", "0"), _BASES[base])
            nets += (HIGH if value >> bit & 1 else LOW for bit in range(int(width)))
        elif (wire := wires.get(name)) is None:
            raise CheckError(f"the netlist uses the wire {name}, which it does not declare")
        else:
            nets += (wire[bit] for bit in _span(low or high, high)) if high else wire.values()
    return nets
