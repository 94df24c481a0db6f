"""The memories of a core in standard cells: which it has, and the gates of its ROMs."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from isosim.errors import InputError
from isosim.models.technologies.memories import Shape
from isosim.models.technologies.rom_gates import FIRST_SELECTOR, diagram_of


class Instance(NamedTuple):
    """One memory, which `build/gates.v` holds as a black box."""

    name: str
    type: str
    """The black box's name. A ROM of gates is the module of this name in `build/roms.v`."""
    module: str
    """The module of `rtl/` that it is an instance of."""
    parameters: Mapping[str, int | str]
    ports: Mapping[str, tuple[str, int]]
    """Each one's direction and bits."""
    shape: Shape


def memory_instances(build: Path) -> list[Instance]:
    """From what synthesis left in an export's `build` folder."""
    types = json.loads((build / "memories.json").read_bytes())["modules"]
    placed = json.loads((build / "instances.json").read_bytes())["modules"].values()
    return [
        _instance(name, cell["type"], types[cell["type"]])
        for top in placed
        for name, cell in top["cells"].items()
    ]


def _instance(name: str, kind: str, module: Mapping[str, Any]) -> Instance:
    ports = {name: (port["direction"], len(port["bits"])) for name, port in module["ports"].items()}
    # Yosys writes a number as its bits, and a text that looks like that with a space behind it.
    parameters = {
        name: int(text, 2) if text and not text.strip("01") else text.removesuffix(" ")
        for name, text in module.get("parameter_default_values", {}).items()
    }
    (array,) = module["memories"].values()
    is_rom = not any(cell["type"].startswith("$memwr") for cell in module["cells"].values())
    shape = Shape(array["size"], array["width"], sum("address" in port for port in ports), is_rom)
    source = module["attributes"].get("hdlname", kind).lstrip("\\")
    return Instance(name, kind, source, parameters, ports, shape)


def roms_as_blif(roms: Sequence[Instance], directory: Path, is_gated: bool = False) -> str:
    """A module for each, in Yosys's own gates. It would take minutes to make these from Verilog."""
    by_type = {rom.type: rom for rom in roms}
    lines = (line for rom in by_type.values() for line in _module(rom, directory, is_gated))
    return "".join(f"{line}\n" for line in lines)


def _module(rom: Instance, directory: Path, is_gated: bool) -> Iterator[str]:
    path = directory / str(rom.parameters["FILE"])
    try:
        words = [int(word, 16) for word in path.read_text("ascii").split()]
        diagram = diagram_of(words, rom.shape.bits, is_gated)
    except (OSError, ValueError, OverflowError, IndexError):
        raise InputError(f"{path}: expected hexadecimal words of {rom.shape.bits} bits") from None
    yield f".model {rom.type}"
    pins = {}
    for port, (direction, bits) in rom.ports.items():
        pins[port] = [f"{port}[{bit}]" for bit in range(bits)] if bits > 1 else [port]
        yield f".{direction}s {' '.join(pins[port])}"
    yield ".names $0\n.names $1\n1"
    signal = FIRST_SELECTOR
    for bit, level in diagram.levels.items():
        address = pins["address_i"][bit]
        for low, high in level.tolist():
            yield f".subckt $_MUX_ A=${low} B=${high} S={address} Y=${signal}"
            signal += 1
    flip_flop = "$_DFFE_PP_ C=clk_i E=enable_i"
    if is_gated and "clk_i" in pins:
        yield ".subckt isosim_clock_gate clk_i=clk_i enable_i=enable_i clk_o=gated_clk"
        flip_flop = "$_DFF_P_ C=gated_clk"
    for pin, output in zip(pins["word_o"], diagram.outputs, strict=True):
        is_held = "clk_i" in pins and output >= FIRST_SELECTOR
        register = f".subckt {flip_flop} D=${output} Q={pin}"
        yield register if is_held else f".conn ${output} {pin}"
    yield ".end"
