"""The systolic core's components and paths: its units' inventories at a technology's prices."""

from isosim.machines.systolic.model import controller_inventory, register_file_inventory
from isosim.machines.systolic.model.events import meanings
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import Connection
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.technologies.calibration import CLOCK
from isosim.models.technologies.inventory import Inventory, Parameter, priced
from isosim.models.technologies.structure import PRIME_BITS, Structure
from isosim.models.technologies.technology import Technology


def structure(
    machine: SystolicMachine, image: Image, technology: Technology, hashes: bool = False
) -> Structure:
    """The whole core, with a Keccak unit if it `hashes`."""
    prime = Inventory({}, {}, {PRIME_BITS: Parameter(machine.modulus.bit_length(), "prime")})
    file = register_file_inventory.inventory(machine, len(image.constants), technology)
    listed = [_inventory(machine, each, technology) for each in machine.wiring.connections]
    units = [unit for unit in listed if unit is not None]
    if machine.read_latency == 1:
        units = [register_file_inventory.without_read_register(unit, file) for unit in units]
    controller = controller_inventory.inventory(machine, image, technology)
    parts = [prime, file, *units, controller, *hashes * [keccak.UNITS[machine.hash_unit].inventory]]
    core = priced("systolic", parts, technology)
    if None in listed:
        return core._replace(paths={}, unknown=(*technology.resources, CLOCK))
    return core


def _inventory(
    machine: SystolicMachine, connection: Connection, technology: Technology
) -> Inventory | None:
    """That of one unit, with its duties in the core's events."""
    listed = connection.unit.inventory(technology)
    if listed is None or not technology.is_cells:
        return listed
    own = meanings(machine, connection)
    return listed._replace(duties={name: duty.meaning(own) for name, duty in listed.duties.items()})
