"""What our Verilog of the word-serial core consists of, and when each part works."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from isosim.machines.word_serial.model import storage
from isosim.machines.word_serial.model.encoding import encoding
from isosim.machines.word_serial.model.keccak import IN_RAM
from isosim.machines.word_serial.model.machine import WordSerialMachine
from isosim.machines.word_serial.model.timing import forms, work
from isosim.models.image import Image
from isosim.models.jobs import LANE_BITS
from isosim.models.keccak import NAME as KECCAK
from isosim.models.keccak import KeccakUnit
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.energy import CALLS, WORDS, Duty, Events
from isosim.models.technologies.inventory import Inventory, Memory, Parameter, call_table, priced
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.structure import PRIME_BITS, Structure
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div
from isosim.simulator.engine import RoutineUse

MODEL = "word-serial core"
STEPS, WORD_PRODUCTS, READS, WRITES = "steps", "word products", "reads", "writes"

_EVENTS = WORDS, STEPS, WORD_PRODUCTS, READS, WRITES
_USES = {"program ROM": WORDS, "strategy ROM": CALLS, "call table": CALLS, "moduli": STEPS}
_FLAGS = 32
"""The single flip-flops of the loops, and those that take a step to the datapath."""
_DECODING_GATES = 150
"""Those that turn an instruction into the flags of its steps, and the sequencer's states."""
_GATES_A_TERM = 3
"""In `isosim_serial_columns`: a share of the comparisons, and a link of the priority chain."""
_LEVELS_TO_AN_ADDRESS = 6
"""Of gates beside the choice of a term, as nextpnr's paths to the RAM's address show them."""
_WORDS_A_LEVEL = 6
"""In cells, a buffer's words are joined by a chain of ORs, of which so many make a level."""
_ONES_A_GATE = 4
"""The moduli's table is a function of a few bits, so many of its outputs are alike."""


def events(machine: WordSerialMachine, image: Image, uses: Sequence[RoutineUse]) -> Events:
    """Of all these calls."""
    code, counts = encoding(machine, image.registers_used), Counter[str]()
    for use in uses:
        for _, form in forms(code, image.program[use.entry :]):
            own = work(machine, form)
            amounts = 1, own.steps, own.word_products, own.reads, own.writes
            for event, amount in zip(_EVENTS, amounts, strict=True):
                counts[event] += use.calls * amount
    return counts


def structure(
    machine: WordSerialMachine, image: Image, technology: Technology, keccak: KeccakUnit
) -> Structure:
    """The whole core, at the technology's prices."""
    # This Verilog leaves its products to synthesis, which gives a piece of one bit no block.
    technology = replace(technology, least_factor_bits=2)
    size_key = "max_prime_bits" if machine.capacity else "prime"
    parameters = {
        PRIME_BITS: Parameter(machine.built_prime_bits, size_key),
        "word_bits": Parameter(machine.word_bits, "word_bits"),
        "words": Parameter(machine.built_words, "word_bits"),
        "loadable": Parameter(machine.capacity is not None, "loadable"),
    }
    parts = [
        _datapath(machine, technology)._replace(parameters=parameters),
        _controller(machine, image, technology),
        _program(machine, image, technology),
    ]
    if keccak is IN_RAM and not technology.is_cells:  # Its address has the product 5y.
        parts.append(Inventory({KECCAK: Logic(blocks=technology.multiplier_blocks(3, 3))}))
    return priced(MODEL, [*parts, keccak.inventory], technology)


def _datapath(machine: WordSerialMachine, technology: Technology) -> Inventory:
    """`isosim_serial_datapath`. One path leads from the RAM through its whole sum."""
    bits, words, rounds = machine.word_bits, machine.built_words, machine.built_rounds
    sum_bits, sums = 2 * bits + bits_for(3 * words), machine.arithmetic.sums_products
    factors = Logic.selection(bits, 3 + sums) + Logic(selectors=3 * bits)
    # Each operand is picked and gated, the right one is complemented, and the left one is tested.
    addends = Logic(selectors=5 * bits)
    if technology.is_cells:  # There the further terms join the product's tree of full adders.
        addends += Logic(compressors=sum_bits + 2 * bits)
        # Each bit of one of Booth's rows is selected and complemented.
        row_bits = (bits // 2 + 1) * (bits + 1)
        product = Logic(selectors=2 * row_bits, compressors=row_bits - 2 * bits)
        product += Logic.additions(sum_bits, sum_bits)
    else:
        product = technology.product(bits + 1, bits)
        addends += Logic(compressors=2 * bits, adders=sum_bits)
    host_bits = LANE_BITS * ceil_div(words * bits, LANE_BITS)
    buffers = held(host_bits + (rounds + sums * words) * bits) + Logic(selectors=host_bits)
    # A word is read through an AND for each bit, whose OR mostly lies in the same cell or LUT.
    buffers += Logic.partial_products((rounds + (1 + sums) * words) * bits)
    if machine.capacity and technology.is_cells:  # An FPGA's flip-flops clear for free.
        buffers += Logic(selectors=buffers.registers / 2)
    components = {
        "multiplier": product + factors,
        "accumulator": held(sum_bits) + Logic(selectors=sum_bits) + addends,
        "buffers": buffers,
    }
    duties = {
        "multiplier": Duty({WORD_PRODUCTS: 1}),
        "accumulator": Duty({STEPS: 1}),
        "buffers": Duty({STEPS: 1 / words}, loads={WORDS: 1 / (2 + sums)}),
    }
    blocks = technology.multiplier_blocks(bits + 1, bits)
    path = Path(rams=1, gates=4, fanout=bits) + technology.product_path(bits + 1, bits)
    path += Path(gates=technology.is_cells * words / _WORDS_A_LEVEL)
    joining = Path.compression(4 + blocks) + Path.addition(sum_bits)
    path += joining if blocks else Path(full_adders=2)
    return Inventory(components, {"multiplier": path}, duties=duties)


def _controller(machine: WordSerialMachine, image: Image, technology: Technology) -> Inventory:
    """The loops over an instruction's words, and the RAM with the logic of its addresses."""
    fields, words = encoding(machine, image.registers_used).word.fields, machine.built_words
    ram = storage.ram(machine, image)
    ram = ram._replace(reads={READS: 1}, writes={WRITES: ram.copies})
    address_bits, column_bits = bits_for(ram.depth - 1), storage.column_bits(machine)
    counters = fields["wait"].width + fields["left"].width + 3 * column_bits + 2 * address_bits
    terms = (2 + machine.arithmetic.sums_products) * words
    loops = held(_FLAGS + counters + terms)
    loops += Logic(selectors=_DECODING_GATES + _GATES_A_TERM * terms)
    if not technology.is_cells:  # A comparison with a constant still takes a carry chain.
        loops += Logic(adders=terms * column_bits)
    if machine.capacity:  # Each place has three comparisons with the job's own lengths.
        loops += Logic(selectors=3 * words * column_bits)
    # Each address has two additions: of the slot, and of the word.
    addresses = Logic.additions(2 * (1 + ram.copies) * address_bits, address_bits)
    # Each address has a register's number times its words. A digit's place is a product too.
    locating = technology.multiplier_blocks(fields["left"].width - 1, bits_for(words))
    locating *= words.bit_count() > 1
    picking = technology.multiplier_blocks(address_bits, storage.digit_bits(machine, image))
    addresses += Logic(selectors=machine.word_bits, blocks=(1 + ram.copies) * locating + picking)
    components = {"controller": loops, "RAM": addresses}
    duties = dict.fromkeys(components, Duty({STEPS: 1}))
    # A step's term decides which word is read, and in some cores also of which operand.
    path = Path(gates=_LEVELS_TO_AN_ADDRESS, fanout=words, ram_inputs=1) + Path.selection(terms)
    path += Path.addition(column_bits) + Path.addition(terms) + Path.addition(address_bits)
    if machine.has_one_port or machine.arithmetic.sums_products:
        path += Path.addition(fields["left"].width) + Path(multipliers=locating)
    # In cells this is far shorter than the way through a multiplier of gates.
    paths = {} if technology.is_cells else {"addresses": path}
    return Inventory(components, paths, memories={"RAM": ram}, duties=duties)


def _program(machine: WordSerialMachine, image: Image, technology: Technology) -> Inventory:
    """The two ROMs with the sequencer's counters, and the moduli's table."""
    components = {"moduli": Logic()}
    if job := storage.job(machine, image):
        program, steps, table, shape = (
            Memory(each.depth, each.width, ports=1) for each in job.memories
        )
        memories = {"program ROM": program, "strategy ROM": steps, "moduli": table}
        components |= {name: held(memories[name].width) for name in ("program ROM", "strategy ROM")}
        components["moduli"] = held(shape.width)
    else:
        strategy, word = strategy_rom(image), encoding(machine, image.registers_used).word
        memories = {
            "program ROM": Memory.rom(image.program, word.width, WORDS),
            "strategy ROM": Memory.rom(strategy.stored, strategy.stored_format.width, CALLS),
        }
        components |= {name: rom.bank_logic(technology) for name, rom in memories.items()}
        table_bits = sum(word.bit_count() for word in set(machine.modulus_table()))
        components["moduli"] = Logic(selectors=table_bits / _ONES_A_GATE)
        calls = call_table(strategy, technology)
        components |= calls.components
        memories |= calls.memories
    # Two addresses, and a step's index and its count of calls, which are about as long.
    counters = 2 * sum(
        bits_for(memories[name].depth - 1) for name in ("program ROM", "strategy ROM")
    )
    components["strategy ROM"] += held(counters) + Logic(selectors=counters, adders=counters)
    memories = {name: one._replace(reads={_USES[name]: 1}) for name, one in memories.items()}
    duties = {name: Duty({event: 1}) for name, event in _USES.items()}
    return Inventory(components, memories=memories, duties=duties)
