"""What our Verilog of Carmela consists of, module by module. It is priced outside AMD's devices."""

from isosim.machines.carmela.model.encoding import ADDRESS_BITS, LANE, LANES, Opcode
from isosim.machines.carmela.model.events import ISSUED, ISSUED_PRODUCTS, PASSES, WRITES
from isosim.machines.carmela.model.job import job
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.machines.carmela.model.needs import batch_opcodes, pointer_bits
from isosim.machines.carmela.model.passes import PassTable
from isosim.machines.carmela.model.tiling import tile_of
from isosim.models import keccak
from isosim.models.image import Image
from isosim.models.technologies.energy import CALLS, CYCLES, EVERY_CYCLE, WORDS, Duty
from isosim.models.technologies.inventory import Inventory, Memory, Parameter, priced
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.structure import COUNTED, PRIME_BITS, Component, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_GATES = {"whole_adders": 0, "blocks": 0, "full_adders": 2, "registers": 2, COUNTED: 0}
"""The terms whose bits are not as large as one two-way selection, or are in another term too."""

_LANES = LANES[Opcode.MULTIPLY]
_LANE_BITS = 3 * ADDRESS_BITS + 2
_ADDER_BLOCK_BITS = 32
# The counters of the sequencer and the control processor, and what goes along with each pass.
_CONTROL = Logic(registers=400, selectors=400)
_TABLE_BITS_A_GATE = 8

_DUTIES = {
    "multiplier": Duty({PASSES: 1}, clocked={ISSUED_PRODUCTS: 1}),
    "accumulator": Duty({PASSES: 1}, loads={ISSUED: 1 / _LANES}, clocked={ISSUED: 1}),
    "MAC RAM": Duty({PASSES: 1}, clocked={ISSUED: 1}),
    "control processor": Duty({CYCLES: 1 / 4}, {WORDS: 1 / _LANES}, EVERY_CYCLE),
    "program ROM": Duty({WORDS: 1}),
    "strategy ROM": Duty({CALLS: 1}),
    "passes": Duty({PASSES: 1 / _LANES}),
}


def structure(
    machine: CarmelaMachine, image: Image, technology: Technology, unit: keccak.KeccakUnit
) -> Structure:
    """The parts of an export, with this Keccak unit."""
    roms, capacity = program_memories(machine, image), machine.capacity
    prime_bits = capacity.prime_bits if capacity else machine.modulus.bit_length()
    components = {
        "multiplier": _multiplier(machine.mac_bits, technology),
        "accumulator": _accumulator(machine, technology),
        "MAC RAM": _ram_ports(machine, image),
        "control processor": _controller(machine, image, technology),
        **{name: _output(rom, technology) for name, rom in roms.items()},
    }
    parameters = {
        "mac_bits": Parameter(machine.mac_bits, "mac_bits"),
        PRIME_BITS: Parameter(prime_bits, "max_prime_bits" if capacity else "prime"),
        "loadable": Parameter(capacity is not None, "loadable"),
        "tests": Parameter(Opcode.TEST in batch_opcodes(machine, image), "workload"),
    }
    ram = mac_ram(machine)
    reads = {ISSUED if technology.gates_clocks else CYCLES: ram.copies}
    memories = {"MAC RAM": ram._replace(reads=reads, writes={WRITES: 2}), **roms}
    own = Inventory(components, _paths(machine, technology), parameters, memories, duties=_DUTIES)
    core = priced("carmela", [own, unit.inventory], technology)
    if technology.is_cells:
        return core
    # No carry runs along a word, so only the wires grow, with the side of the blocks' region.
    blocks = sum(part.dsps + part.brams for part in core.components)
    paths = {"MAC": {"period": 1, "spread": blocks**0.5}}
    return core._replace(components=tuple(map(_in_gates, core.components)), paths=paths)


def _paths(machine: CarmelaMachine, technology: Technology) -> dict[str, Path]:
    """In cells: a tile, and the accumulator's last step with its way into the lane's register."""
    bits = 2 * machine.mac_bits
    carries = Path(gates=3) + Path.addition(bits // _ADDER_BLOCK_BITS)
    return {
        "multiplier": technology.product_path(*tile_of(technology)),
        "accumulator": carries + Path.addition(_ADDER_BLOCK_BITS),
    }


def program_memories(machine: CarmelaMachine, image: Image) -> dict[str, Memory]:
    """Both ROMs by their components' names. A loadable core has RAMs, and one more for passes."""
    if loaded := job(machine, image):
        reads = {
            "program ROM": {WORDS: 1.0},
            "strategy ROM": {CYCLES: 1.0},
            "passes": {CYCLES: 1.0},
        }
        return {
            name: Memory(memory.depth, memory.width, reads=reads[name], ports=1)
            for name, memory in zip(reads, loaded.memories, strict=False)
        }
    steps = image.strategy  # Synthesis drops each step's length, which this core does not read.
    return {
        "program ROM": Memory.rom(image.program, LANE.width, WORDS),
        "strategy ROM": Memory.rom(steps, image.step_format.width, CALLS),
    }


def _output(memory: Memory, technology: Technology) -> Logic:
    """A job's RAM has one register behind it, and an address that is the host's or the core's."""
    if memory.rom_words:
        return memory.bank_logic(technology)
    return held(memory.width) + Logic(selectors=bits_for(memory.depth - 1))


def mac_ram(machine: CarmelaMachine) -> Memory:
    """Each of the two read ports has a memory for each word of a register."""
    return Memory(machine.core_rows, machine.mac_bits, copies=2 * machine.core_words)


def _in_gates(part: Component) -> Component:
    """Too few cores were measured to price each kind of bit, so one price serves them all."""
    gates = sum(_GATES.get(name, 1) * bits for name, bits in part.logic.items())
    return part._replace(logic={"gates": gates, COUNTED: part.logic.get(COUNTED, 0)})


def _multiplier(bits: int, technology: Technology) -> Logic:
    """The tiles, the two terms that correct for the signs, and both compressors."""
    tile = tile_of(technology)
    rows, columns = ceil_div(bits, tile.narrow), ceil_div(bits, tile.wide)
    product_bits = (rows + columns) * bits
    # Halfway, a quarter of the terms are left, and each spans about one and a half words.
    halfway_bits = 1.5 * bits * max(4, (2 * rows + 3) // 4 + 1)
    logic = Logic(registers=8 * bits + halfway_bits, selectors=2 * bits, compressors=product_bits)
    if not technology.is_cells:
        return logic + Logic(blocks=rows * columns)
    tiles = Logic.partial_products(bits * bits) + Logic.additions(product_bits, 2 * bits / rows)
    return logic + tiles + Logic(registers=2 * bits + product_bits, compressors=bits * bits)


def _accumulator(machine: CarmelaMachine, technology: Technology) -> Logic:
    """With the selection of its terms, and each lane's sum."""
    bits = 2 * machine.mac_bits + bits_for(2 * machine.core_words - 1) + 2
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
    word, register = machine.mac_bits, machine.core_bits
    logic = Logic(registers=4 * word, selectors=3 * register + 3 * word)
    # A test compares a whole register with 0 and with p, and one gate takes in about three bits.
    return (
        logic + Logic(selectors=2 * register / 3)
        if Opcode.TEST in batch_opcodes(machine, image)
        else logic
    )


def _controller(machine: CarmelaMachine, image: Image, technology: Technology) -> Logic:
    """With the sequencer, the MAC's state machine and the host port."""
    passes = PassTable(machine, batch_opcodes(machine, image))
    table = Logic(selectors=len(passes.words) * passes.format.width / _TABLE_BITS_A_GATE)
    strides = Logic(compressors=3 * ADDRESS_BITS * pointer_bits(machine, image) / 2)
    key_bits = max(port.key_bits for port in image.tasks.values())
    if machine.capacity:
        # The passes are in a RAM. The modulus is in a register, with which a test compares.
        table = held(machine.core_bits) + Logic(selectors=machine.core_bits / 3)
        key_bits = machine.capacity.key_bits
    host_bits = machine.core_bits + key_bits
    host_port = held(host_bits) + Logic(selectors=host_bits)
    return _CONTROL + table + strides + host_port + _one_for_each_lane(_LANE_BITS, technology)
