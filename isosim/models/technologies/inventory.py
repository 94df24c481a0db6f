"""The list of what a unit consists of, and how a technology's prices make a `Structure` of it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from isosim.models.strategy_rom import StrategyRom
from isosim.models.technologies.energy import CALLS, Duty, terms_by_event
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.memories import Shape
from isosim.models.technologies.roms import rom_banks, rom_blocks
from isosim.models.technologies.structure import Component, Stored, Structure, Terms
from isosim.models.technologies.technology import Extent, Technology
from isosim.models.words import bits_for, ceil_div

BANKS_A_GATE = 4
"""An OR of so many banks' words is about as large as a selector."""

# Yosys made 461 LUT4s, or 199 LUTs of the 7 series, of a call table of 6,075 bits.
_TABLE_BITS_A_GATE = 16
_LUT_INPUTS = 4


class Memory(NamedTuple):
    """Equal memories, which are block RAM on an FPGA and macros in standard cells."""

    depth: int
    width: int
    copies: int = 1
    is_true_dual_port: bool = False
    rom_words: Sequence[int] = ()
    """Those of an `isosim_rom`, whose blocks depend on them."""
    reads: Mapping[str, float] = {}
    writes: Mapping[str, float] = {}
    """How often one port of one copy is used, summed over them all."""
    ports: int = 2
    """The addresses that a RAM takes in one cycle."""

    @staticmethod
    def rom(words: Sequence[int], width: int, event: str, copies: int = 1) -> "Memory":
        """Copies of an `isosim_rom`, each of which is read once for every `event`."""
        return Memory(len(words), width, copies, rom_words=words, reads={event: copies})

    @property
    def stored(self) -> Stored:
        """As standard cells price it."""
        return Stored(self.shape, self.copies, self.rom_words, self.reads, self.writes)

    @property
    def shape(self) -> Shape:
        """Of one copy."""
        is_rom = bool(self.rom_words)
        return Shape(self.depth, self.width, 1 if is_rom else self.ports, is_rom)

    @property
    def bits(self) -> int:
        """Of all the copies."""
        return self.copies * self.depth * self.width

    def brams(self, technology: Technology) -> float:
        """The block RAMs of all the copies."""
        if self.rom_words:
            return self.copies * rom_blocks(technology, self.rom_words)
        return self.copies * technology.block_rams(
            self.depth, self.width, true_dual_port=self.is_true_dual_port
        )

    def bank_logic(self, technology: Technology) -> Logic:
        """Of an `isosim_rom`: a register behind each bank, and the OR of those."""
        banks = rom_banks(technology, self.depth)
        joining = Logic(selectors=self.width * ceil_div(banks - 1, BANKS_A_GATE - 1))
        return banks * held(self.width) + joining


class Parameter(NamedTuple):
    """A dimension of a unit. A design is extrapolated if no fitted design comes up to it."""

    value: int
    """0 stands for a part that is not built, and is never extrapolated."""
    key: str
    """The design key that a result then names."""


class Inventory(NamedTuple):
    """One unit, in primitives."""

    components: Mapping[str, Logic]
    """By the names that `isosim run` lists. "A/B" is a part of A that has a duty of its own."""
    paths: Mapping[str, Path] = {}
    """Those that may be the core's longest."""
    parameters: Mapping[str, Parameter] = {}
    memories: Mapping[str, Memory] = {}
    """By the name of their component."""
    given: Sequence[Component] = ()
    """Further components, of which only the figures are known."""
    unknown: tuple[str, ...] = ()
    """The figures that those lack, and that the whole machine then lacks too."""
    duties: Mapping[str, Duty] = {}
    """When each of the components works. If one has no duty, the machine's energy is unknown."""

    @staticmethod
    def of(
        parts: Mapping[str, tuple[Logic, Duty]],
        paths: Mapping[str, Path],
        parameters: Mapping[str, Parameter],
        memories: Mapping[str, Memory],
    ) -> "Inventory":
        """From each component's logic together with its duty."""
        components = {name: logic for name, (logic, _) in parts.items()}
        duties = {name: duty for name, (_, duty) in parts.items()}
        return Inventory(components, paths, parameters, memories, duties=duties)


def call_table(strategy: StrategyRom, technology: Technology) -> Inventory:
    """That of a packed strategy ROM, if it has one: logic, unless synthesis prefers block RAM."""
    table, name = strategy.table, "call table"
    if table is None:
        return Inventory({})
    rom, duties = Memory.rom(table.rows, table.format.width, CALLS), {name: Duty({CALLS: 1})}
    logic, path = Logic(selectors=table.bits / _TABLE_BITS_A_GATE), Path.selection(rom.depth)
    # Yosys moves the register of the table's address, which only a ROM of one bank ends in, to the
    # table's output. That makes a block RAM of a large table, and a long path of a small one.
    if technology.table_bits_a_block and rom_banks(technology, len(strategy.stored)) == 1:
        address_bits = bits_for(rom.depth - 1)
        varying = reduce(or_, (row ^ table.rows[0] for row in table.rows)).bit_count()
        if varying << address_bits > technology.table_bits_a_block * rom.brams(technology):
            return Inventory({name: Logic()}, memories={name: rom}, duties=duties)
        path = Path(rams=1, gates=1 + max(0, address_bits - _LUT_INPUTS))
    return Inventory({name: logic}, {name: path}, duties=duties)


def priced(model: str, inventories: Sequence[Inventory], technology: Technology) -> Structure:
    """The machine that consists of these units. Components of one name are added up."""
    logic: dict[str, Logic] = defaultdict(Logic)
    for unit in inventories:
        for name, own in unit.components.items():
            logic[name.partition("/")[0]] += own
    by_name = {name: technology.component(name, own) for name, own in logic.items()}
    for unit in inventories:
        for name, memory in unit.memories.items():
            by_name[name] = by_name[name]._replace(
                brams=memory.brams(technology),
                memory_bits=memory.bits,
                memories=(memory.stored,),
            )
    if technology.is_cells:
        for name, energy in _energies(inventories, technology).items():
            by_name[name] = by_name[name]._replace(energy=energy)
    components = (*by_name.values(), *(part for unit in inventories for part in unit.given))
    extent = Extent(sum(part.brams for part in components), sum(part.dsps for part in components))
    paths = {
        name: technology.path_terms(path, extent)
        for unit in inventories
        for name, path in unit.paths.items()
    }
    parameters = {
        name: parameter
        for unit in inventories
        for name, parameter in unit.parameters.items()
        if parameter.value
    }
    if technology.gates_clocks:
        parameters["clock_gating"] = Parameter(1, "clock_gating")
    values = {name: int(parameter.value) for name, parameter in parameters.items()}
    keys = {name: parameter.key for name, parameter in parameters.items()}
    unknown = tuple(figure for unit in inventories for figure in unit.unknown)
    return Structure(model, components, paths, values, keys, unknown, in_primitives=True)


def _energies(
    inventories: Sequence[Inventory], technology: Technology
) -> dict[str, Mapping[str, Terms]]:
    """By component and then by event. It is empty unless every component has a duty."""
    parts: dict[str, list[tuple[Logic, Duty]]] = defaultdict(list)
    for unit in inventories:
        if not unit.components.keys() <= unit.duties.keys():
            return {}
        for name, logic in unit.components.items():
            parts[name.partition("/")[0]].append((logic, unit.duties[name]))
    return {name: terms_by_event(own, technology) for name, own in parts.items()}
