"""What memories cost in standard cells, where each is made of macros that exist."""

import csv
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

from isosim.caches import cached, constant
from isosim.errors import InputError
from isosim.models.words import ceil_div

IHP_GATE_UM2 = 7.2576
IHP_VOLTS = 1.2


class Shape(NamedTuple):
    """A memory, or a macro."""

    words: int
    bits: int
    ports: int = 2
    """The addresses that it takes in one cycle. So one that reads beside one that writes is two."""
    is_rom: bool = False


class Price(NamedTuple):
    """The energies are those of one access through one port. None is unknown."""

    um2: float
    read_pj: float | None = None
    write_pj: float | None = None
    data_toggle_pj: float | None = None
    """For each bit of a port's input that changes."""
    leakage_nw: float | None = None
    access_ns: float | None = None
    """From its clock to its output. The core's period can be no shorter."""


class Macro(NamedTuple):
    """A memory that a foundry or a memory compiler offers."""

    shape: Shape
    price: Price


class Bill(NamedTuple):
    """The macros that some memories take."""

    prices: Mapping[Shape, Price]
    """A ROM that is made of gates has none."""
    rom_um2: float
    ram_um2: float
    slowest: Shape | None
    access_ns: float
    """That of the `slowest` memory. Both are empty if no access time is known."""


class Macros(NamedTuple):
    """Those that a library's memories are made of."""

    ram: tuple[Macro, ...]
    source: str
    """Where the RAM's figures come from, in words that can follow "priced from"."""
    basis: str
    """The label of those figures."""
    rom: tuple[Macro, ...] = ()
    """Without any, a ROM is made of gates."""

    def labels(self) -> dict[str, str]:
        """The basis of each figure that comes from these macros."""
        return {"ram_kge": self.basis} | ({"rom_kge": "given"} if self.rom else {})

    def note(self) -> str:
        """The sentence that goes with every total area."""
        rom = "priced from the macros that you gave" if self.rom else "made of gates"
        return f"In `total_kge`, the RAM is priced from {self.source}, and the ROM is {rom}."

    def price(self, memory: Shape) -> Price | None:
        """Of the macros of least area that hold a memory. None for a ROM that is made of gates.

        Macros stand side by side in a row until it is wide enough, and an access reaches one row.
        The selector between the rows is left out: it is under 1% of IHP's macros.
        """
        if memory.is_rom and not self.rom:
            return None
        offered = self.rom if memory.is_rom else self.ram
        suitable = tuple(macro for macro in offered if macro.shape.ports >= memory.ports)
        if not suitable:
            raise InputError(f"device: ram: this core needs a macro with {memory.ports} ports")
        return _cheapest(suitable, memory.words, memory.bits)

    def bill(self, memories: Sequence[Shape]) -> Bill:
        """Of these memories together, for an estimate and for synthesis alike."""
        prices = {shape: price for shape in memories if (price := self.price(shape))}
        rom_um2, ram_um2 = (
            sum(prices[one].um2 for one in memories if one in prices and one.is_rom == is_rom)
            for is_rom in (True, False)
        )
        times = [(price.access_ns, shape) for shape, price in prices.items() if price.access_ns]
        access_ns, slowest = max(times, key=lambda time: time[0], default=(0, None))
        return Bill(prices, rom_um2, ram_um2, slowest, access_ns)


@cached(1024)
def _cheapest(macros: tuple[Macro, ...], words: int, bits: int) -> Price:
    """Tries whole rows of each depth, with the cheapest rows for the words that are left."""
    options = []
    for depth in sorted({macro.shape.words for macro in macros}):
        row = _row(tuple(macro for macro in macros if macro.shape.words == depth), bits)
        rows, left = divmod(words, depth)
        options.append(_total([(row, ceil_div(words, depth), 1)]))
        if rows and left:
            rest, share = _cheapest(macros, left, bits), left / words
            options.append(_total([(row, rows, 1 - share), (rest, 1, share)]))
    return min(options, key=lambda price: price.um2)


@cached(1024)
def _row(macros: tuple[Macro, ...], bits: int) -> Price:
    """Tries as many of each width as fit, with the cheapest macros for the bits that are left."""
    options = []
    for shape, price in macros:
        columns, left = divmod(bits, shape.bits)
        covering = ceil_div(bits, shape.bits)
        options.append(_total([(price, covering, covering)]))
        if columns and left:
            options.append(_total([(price, columns, columns), (_row(macros, left), 1, 1)]))
    return min(options, key=lambda price: price.um2)


def _total(parts: Sequence[tuple[Price, int, float]]) -> Price:
    """Each part comes with its count, and with how many of those an access reaches on average."""

    def summed(figure: str, weights: Sequence[float]) -> float | None:
        amounts = [getattr(price, figure) for price, _, _ in parts]
        pairs = zip(amounts, weights, strict=True)
        return None if None in amounts else sum(amount * weight for amount, weight in pairs)

    _, counts, reached = zip(*parts, strict=True)
    return Price(
        um2=sum(price.um2 * count for price, count, _ in parts),
        read_pj=summed("read_pj", reached),
        write_pj=summed("write_pj", reached),
        data_toggle_pj=summed("data_toggle_pj", [share / sum(reached) for share in reached]),
        leakage_nw=summed("leakage_nw", counts),
        access_ns=max(price.access_ns or 0 for price, _, _ in parts) or None,
    )


@constant
def ihp_macros(gate_area: float = IHP_GATE_UM2, volts: float | None = IHP_VOLTS) -> Macros:
    """IHP's SRAM macros, or what they would be in another process.

    There they keep their gate equivalents and their leakage. Their energy is CV², with a
    capacitance that grows as the side of a gate does. Their access time is unknown.
    """
    area = gate_area / IHP_GATE_UM2
    energy = volts and area**0.5 * (volts / IHP_VOLTS) ** 2
    is_own_process = area == energy == 1
    lines = (files(__package__) / "ihp_sram.csv").read_text("utf-8").splitlines()
    macros = []
    for row in csv.DictReader(lines[1:]):
        shape = Shape(int(row["words"]), int(row["bits"]), int(row["ports"]))
        energies = (energy and energy * float(row[name]) for name in Price._fields[1:4])
        read, write, toggle = energies
        price = Price(area * float(row["um2"]), read, write, toggle, float(row["leakage_nw"]))
        access_ns = float(row["access_ns"]) if is_own_process else None
        macros.append(Macro(shape, price._replace(access_ns=access_ns)))
    if is_own_process:
        return Macros(tuple(macros), "IHP's SRAM macros", "estimated")
    return Macros(tuple(macros), "IHP's 130 nm SRAM macros scaled to this library", "assumed")
