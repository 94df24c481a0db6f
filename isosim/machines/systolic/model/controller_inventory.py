"""What the controller consists of, with its two ROMs and the host port."""

import math

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.packing import stored_program
from isosim.models.image import Image
from isosim.models.sequencer import jump_registers
from isosim.models.strategy_rom import StrategyRom, strategy_rom
from isosim.models.technologies.energy import CALLS, IDLE, WORDS, Duty
from isosim.models.technologies.inventory import BANKS_A_GATE, Inventory, Memory, call_table
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.roms import rom_banks
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, ceil_div

_HOST_WORD_BITS = 32
# The bits of isosim_sequencer's state.
_STATE_BITS = 12


def inventory(machine: SystolicMachine, image: Image, technology: Technology) -> Inventory:
    """Of a core that runs this image."""
    stored = stored_program(image, machine.instruction)
    image, strategy = stored.image, strategy_rom(stored.image)
    roms = {
        "program ROM": Memory.rom(image.program, stored.format.width, WORDS),
        "strategy ROM": Memory.rom(strategy.stored, strategy.stored_format.width, CALLS),
    }
    components = {name: rom.bank_logic(technology) for name, rom in roms.items()}
    components["controller"] = _sequencer(machine, image, strategy)
    components["controller/host port"] = _host_port(machine, image)
    banks = rom_banks(technology, len(image.program))
    paths = {
        "program ROM": Path(rams=1),
        # The banks' registers are joined by OR, and a stall acts on the sequencer in that cycle.
        "controller": Path(gates=2 + math.ceil(math.log(banks, BANKS_A_GATE))),
    }
    if image.is_packed:
        # Each field is cleared unless its word is due, and a stall is found by a comparison.
        components["program ROM"] += Logic(
            registers=stored.delay_bits, selectors=stored.format.width
        )
        paths["controller"] += Path(gates=1)
    table = call_table(strategy, technology)
    components, paths = {**components, **table.components}, {**paths, **table.paths}
    duties = dict.fromkeys(components, Duty({CALLS: 1})) | {"controller/host port": IDLE}
    # Half of the controller holds a step, or the count of a stall. Of the rest, few bits change.
    controller = Duty({WORDS: 1 / 4}, clocked={WORDS: 1 / 2})
    duties |= {"program ROM": Duty({WORDS: 1}), "controller": controller}
    return Inventory(components, paths, memories={**roms, **table.memories}, duties=duties)


def _sequencer(machine: SystolicMachine, image: Image, strategy: StrategyRom) -> Logic:
    """With the decode register. It holds a step twice: as it was read, and as it counts on."""
    jumps, index_bits = jump_registers(image.step_format), image.step_format.fields["index"].width
    counters = bits_for(len(strategy.words) - 1) + 2 * strategy.format.width + machine.stall_bits
    key_group = 2 ** ceil_div(index_bits, 2) * (image.digit_bits or 1)
    registers = _STATE_BITS + counters + key_group + jumps + machine.instruction.width
    if machine.arithmetic.guard_bits:  # A second decode register, and one for the host's command.
        registers += machine.instruction.width + _HOST_WORD_BITS
    return Logic(registers=registers, selectors=jumps, controllers=1)


def _host_port(machine: SystolicMachine, image: Image) -> Logic:
    """A buffer for one value, and the key with the selection of one of its bits."""
    key_bits = max(1, *(port.key_bits for port in image.tasks.values()))
    buffer, key = (
        _HOST_WORD_BITS * ceil_div(bits, _HOST_WORD_BITS)
        for bits in (machine.register_bits, key_bits)
    )
    return held(buffer + key) + Logic(selectors=buffer) + Logic.selection(1, key_bits)
