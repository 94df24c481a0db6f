"""Carmela on an ECP5 and in standard cells: our Verilog's bits, counted module by module.

Only a few cores were measured. So all logic is counted in one unit, a two-way selection, and a fit
finds the price of that unit.
"""

from isosim.machines.carmela.model.encoding import ADDRESS_BITS, LANE, LANES, Opcode
from isosim.machines.carmela.model.machine import MAC_RAM_OPERANDS, REGISTERS, CarmelaMachine
from isosim.machines.carmela.model.needs import batch_opcodes, pointer_bits
from isosim.machines.carmela.model.passes import PassTable
from isosim.machines.carmela.model.tiling import tile_of
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.technologies.logic import Logic, held
from isosim.models.technologies.roms import rom_banks, rom_blocks
from isosim.models.technologies.structure import COUNTED, Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_GATES = {"selectors": 1, "adders": 1, "full_adders": 2, "registers": 2}
"""The size of each kind of bit. Registers count as logic in standard cells alone."""

_LANES = LANES[Opcode.MULTIPLY]
_LANE_BITS = 3 * ADDRESS_BITS + 2
_ADDER_BLOCK_BITS = 32
# The counters of the sequencer and the control processor, and what goes along with each pass.
_CONTROL = Logic(registers=400, selectors=400)
_TABLE_BITS_A_GATE = 8


def counted_structure(
    machine: CarmelaMachine, image: Image, technology: Technology, hashes: bool
) -> Structure:
    """The parts of an export, which has a Keccak unit only if it `hashes`."""
    bits, tile = machine.mac_bits, tile_of(technology)
    rows, columns = ceil_div(bits, tile.narrow), ceil_div(bits, tile.wide)

    def part(name: str, logic: Logic) -> Component:
        return _in_one_unit(technology.component(name, logic))

    components = [
        part("multiplier", _multiplier(bits, rows, columns, technology))._replace(
            dsps=technology.multiplier_blocks(bits, bits)
        ),
        part("accumulator", _accumulator(machine, technology)),
        part("MAC RAM", _ram_ports(machine, image))._replace(
            brams=2 * machine.words * technology.block_rams(MAC_RAM_OPERANDS, bits),
            memory_bits=2 * REGISTERS * machine.montgomery_bits,
        ),
        part("control processor", _controller(machine, image, technology)),
        _rom("program ROM", image.program, LANE.width, technology),
        _rom("strategy ROM", image.strategy, image.step_format.width, technology),
    ]
    parameters = {"mac_bits": bits, "prime_bits": machine.modulus.bit_length()}
    if hashes:
        components.append(part(keccak.NAME, keccak.LOGIC))
        parameters[keccak.NAME] = 1
    if Opcode.TEST in batch_opcodes(image):
        parameters["tests"] = 1
    keys = {"prime_bits": "prime", keccak.NAME: "workload", "tests": "workload"}
    # No carry runs along a word, so the longest path hardly depends on its width.
    return Structure("carmela", tuple(components), {"MAC": {"period": 1}}, parameters, keys)


def _in_one_unit(component: Component) -> Component:
    terms = component.logic
    gates = sum(size * terms.get(name, 0) for name, size in _GATES.items())
    return component._replace(logic={"gates": gates, COUNTED: terms.get(COUNTED, 0)})


def _multiplier(bits: int, rows: int, columns: int, technology: Technology) -> Logic:
    """The tiles, the two terms that correct for the signs, and both compressors."""
    product_bits = (rows + columns) * bits
    # Halfway, a quarter of the terms are left, and each spans about one and a half words.
    halfway_bits = 1.5 * bits * max(4, (2 * rows + 3) // 4 + 1)
    logic = Logic(registers=8 * bits + halfway_bits, selectors=2 * bits, compressors=product_bits)
    if not technology.is_cells:
        return logic
    tiles = Logic.partial_products(bits * bits) + Logic.additions(product_bits, 2 * bits / rows)
    return logic + tiles + Logic(registers=2 * bits + product_bits, compressors=bits * bits)


def _accumulator(machine: CarmelaMachine, technology: Technology) -> Logic:
    """With the selection of its terms, and each lane's sum."""
    bits = 2 * machine.mac_bits + bits_for(2 * machine.words - 1) + 2
    adder = Logic(registers=4 * bits, compressors=bits) + Logic.additions(
        2 * bits, _ADDER_BLOCK_BITS
    )
    return adder + Logic(selectors=5 * bits) + _one_for_each_lane(bits, technology)


def _one_for_each_lane(bits: int, technology: Technology) -> Logic:
    if ram := technology.lut_ram:
        return Logic(ram_luts=ram.luts * ceil_div(bits, ram.width))
    return held(_LANES * bits) + Logic(selectors=(_LANES - 1) * bits)


def _ram_ports(machine: CarmelaMachine, image: Image) -> Logic:
    """Each read port picks a word or a constant. The write port takes the host's value or a sum."""
    word, register = machine.mac_bits, machine.montgomery_bits
    logic = Logic(registers=4 * word, selectors=3 * register + 3 * word)
    # A test compares a whole register with 0 and with p, and one gate takes in about three bits.
    return (
        logic + Logic(selectors=2 * register / 3) if Opcode.TEST in batch_opcodes(image) else logic
    )


def _controller(machine: CarmelaMachine, image: Image, technology: Technology) -> Logic:
    """With the sequencer, the MAC's state machine and the host port."""
    passes = PassTable(machine, batch_opcodes(image))
    table = Logic(selectors=len(passes.words) * passes.format.width / _TABLE_BITS_A_GATE)
    strides = Logic(compressors=3 * ADDRESS_BITS * pointer_bits(image) / 2)
    host_bits = machine.montgomery_bits + max(port.key_bits for port in image.tasks.values())
    host_port = held(host_bits) + Logic(selectors=host_bits)
    return _CONTROL + table + strides + host_port + _one_for_each_lane(_LANE_BITS, technology)


def _rom(name: str, words: tuple[int, ...], width: int, technology: Technology) -> Component:
    banks = rom_banks(technology, len(words))
    logic = banks * held(width) + Logic(selectors=width * ceil_div(banks - 1, 3))
    return _in_one_unit(technology.component(name, logic))._replace(
        brams=rom_blocks(technology, words), memory_bits=len(words) * width
    )
