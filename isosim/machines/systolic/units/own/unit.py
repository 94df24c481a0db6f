"""The user's own units, from the plug-ins that the key `units` names."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from isosim.errors import InfeasibleError, InputError
from isosim.machines.systolic.units.own.description import UnitDescription
from isosim.machines.systolic.units.own_verilog import OwnModule, module_text
from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.opcodes import Kind
from isosim.models.reduction import Reduction
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Path
from isosim.models.technologies.structure import COUNTED, Component
from isosim.models.technologies.technology import Technology
from isosim.models.technologies.xilinx import Xilinx
from isosim.registry import FUNCTION, Interface, Registry

UnitSource: TypeAlias = UnitDescription | Callable[[int, int], UnitDescription]

_RESULT_LETTERS = "xyzw"


def _is_source(given: object) -> bool:
    if not (callable(given) and FUNCTION.admits(given)):
        return isinstance(given, UnitDescription)
    try:
        inspect.signature(given).bind("modulus", "montgomery_bits")
    except TypeError:
        return False
    return True


UNITS = Registry[UnitSource](
    "units",
    [],
    "",
    Interface(
        "a UnitDescription, or a function of (modulus, montgomery_bits) that returns one",
        _is_source,
    ),
)


@dataclass(frozen=True, eq=False)
class OwnUnit(Unit):
    """It takes and gives residues below 2p, and shows its results until the next replace them."""

    description: UnitDescription
    modulus: int
    reduction: Reduction
    """That of the core's multiplier, which its own products must share."""

    def __post_init__(self) -> None:
        name, opcodes = self.description.label, self.description.opcodes
        results = tuple(f"{name}_{letter}" for letter in _RESULT_LETTERS[: len(opcodes[0].results)])
        vars(self).update(name=name, opcodes=opcodes, results=results)

    @property
    def timing(self) -> UnitTiming:
        """As it is described."""
        return UnitTiming.pipelined(self.description.latency, self.description.interval)

    def inventory(self, technology: Technology) -> Inventory | None:
        """The user's figures, which are an AMD device's and say nothing about any other."""
        if not isinstance(technology, Xilinx):
            return None
        one = self.description
        area = {COUNTED: one.luts or 0}, {COUNTED: one.ffs or 0}, one.dsps or 0, one.brams or 0
        return Inventory(
            {},
            {self.name: Path(given_ns=1000 / one.clock_mhz)} if one.clock_mhz else {},
            {"units_by_figures": Parameter(1, "units")},
            given=[Component(self.name, *area)],
            unknown=one.unknown,
        )

    def verilog(self, technology: Technology) -> Verilog | None:
        """The user's own module. Only one that multiplies is told how to reduce."""
        one = self.description
        if not (one.verilog and one.module):
            return None
        multiplies = any(opcode.count(Kind.MULTIPLY) for opcode in self.opcodes)
        module = OwnModule(
            one.module,
            module_text("units", one.verilog, one.module),
            self.modulus,
            self.reduction if multiplies else None,
            tuple(_RESULT_LETTERS[: len(self.results)]),
        )
        return Verilog(__package__, (), {"module": module}, own_module=module)


def own_units(plugins: Sequence[str], modulus: int, reduction: Reduction) -> list[OwnUnit]:
    """Those that the key `units` stands for, on a core with this prime and this reduction."""
    descriptions = [_description(one, modulus, reduction.montgomery_bits) for one in plugins]
    names = [one.name for one in descriptions]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"units: two are named {name}; give each a name of its own")
    return [OwnUnit(one, modulus, reduction) for one in descriptions]


def _description(plugin: str, modulus: int, montgomery_bits: int) -> UnitDescription:
    source = UNITS[plugin]
    try:
        made = source if isinstance(source, UnitDescription) else source(modulus, montgomery_bits)
    except InputError as error:
        kind = InfeasibleError if isinstance(error, InfeasibleError) else InputError
        raise kind(f"units: {plugin}: {error}") from None
    if not isinstance(made, UnitDescription):
        raise InputError(f"units: {plugin} returned a {type(made).__name__}, not a UnitDescription")
    return made
