"""What the reader of a result must know of the user's own units."""

from isosim.machines.systolic.model.encoding import controls
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.own.unit import OwnUnit
from isosim.models.image import Image


def own_notes(machine: SystolicMachine, image: Image) -> tuple[str, ...]:
    """Names each unit that no word of the program starts, and the figures that each lacks."""
    notes = []
    for unit in (unit for unit in machine.wiring.units if isinstance(unit, OwnUnit)):
        name, unknown = unit.description.name, ", ".join(unit.description.unknown)
        fields = {field: machine.control_fields[field] for field in (unit.name, "stall")}
        words = (controls(fields, word) for word in image.program)
        if not any(word[unit.name] and not word["stall"] for word in words):
            notes.append(f"units: no routine uses {name}, so it only adds to the area.")
        if unknown:
            notes.append(f"units: {name} does not give its {unknown}, so the core's are unknown.")
    return tuple(notes)
