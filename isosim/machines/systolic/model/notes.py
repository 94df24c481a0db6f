"""What the reader of a result must know of parts that are built in vain, or have no figures."""

from collections.abc import Iterator

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.own.unit import OwnUnit
from isosim.machines.systolic.units.unit import Unit
from isosim.models.image import Image
from isosim.models.opcodes import Kind, Opcode


def unit_notes(machine: SystolicMachine, image: Image) -> Iterator[str]:
    """Names what no word of the program starts, and the figures that a user's unit lacks."""
    arithmetic = machine.arithmetic
    if arithmetic.parts == 2 or arithmetic.sums_products:
        # The product in GF(p) is all that a core without those keys would have.
        started = _started(machine, image, machine.unit)
        if all(opcode.kind is Kind.MULTIPLY for opcode in started - _reductions(machine)):
            key = "word" if arithmetic.parts == 2 else "sums_of_products"
            yield f"{key}: no routine gains by it, so it only adds to the area."
    for unit in (unit for unit in machine.wiring.units if isinstance(unit, OwnUnit)):
        name, unknown = unit.description.name, ", ".join(unit.description.unknown)
        if not _started(machine, image, unit):
            yield f"units: no routine uses {name}, so it only adds to the area."
        if unknown:
            yield f"units: {name} does not give its {unknown}, so the core's are unknown."


def _reductions(machine: SystolicMachine) -> set[Opcode]:
    """On words, this opcode also reduces the elements of GF(p)."""
    arithmetic = machine.arithmetic
    return {arithmetic.word_products().scale} if arithmetic.parts == 2 else set()


def _started(machine: SystolicMachine, image: Image, unit: Unit) -> set[Opcode]:
    """Those of the unit's opcodes that some word of the program has."""
    stall, (offset, width) = machine.instruction.pack(stall=1), machine.control_fields[unit.field]
    codes = {(word >> offset) % (1 << width) for word in image.program if not word & stall}
    return {opcode for code, opcode in enumerate(unit.opcodes, start=1) if code in codes}
