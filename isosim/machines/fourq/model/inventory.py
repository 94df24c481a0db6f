"""What our Verilog of the FourQ processor consists of. It is priced in standard cells."""

from collections.abc import Sequence

from isosim.machines.fourq.model.encoding import (
    INSTRUCTION,
    PARTIAL_PRODUCTS,
    AdderOp,
    MultiplierOp,
)
from isosim.machines.fourq.model.machine import (
    FIELD_BITS,
    LIMB_BITS,
    PRODUCT_INTERVAL,
    REGISTERS,
    FourQMachine,
)
from isosim.machines.fourq.model.scalar_unit import (
    DIGIT_BITS,
    DIGITS,
    LONG_ROWS,
    ROW_BITS,
    ROW_DSP_BITS,
    ROW_DSPS,
    SCALAR_BITS,
    SHORT_ROWS,
    SUB_SCALAR_BITS,
)
from isosim.models.image import Image
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.energy import CALLS, CYCLES, EVERY_CYCLE, IDLE, WORDS, Duty, Events
from isosim.models.technologies.inventory import Inventory, Memory, Parameter
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.simulator.counting import Probe, count_events
from isosim.simulator.engine import RoutineUse

HOST_BUFFER_BITS = 128
_TILE_BITS = 16
_ROWS = LIMB_BITS // _TILE_BITS
# The sequencer's counters, the decode register, the address recoders and the first words of a task.
_CONTROLLER = Logic(registers=150, selectors=400)
_SUB_SCALARS = 4

_FIELDS = INSTRUCTION.fields
_PROBES = {
    "reads": Probe(_FIELDS["read"]),
    "writes": Probe(_FIELDS["write"]),
    "loads": Probe(_FIELDS["adder_load"]),
    "passes": Probe(_FIELDS["adder"], (AdderOp.ADD, AdderOp.REDUCE)),
    "partials": Probe(_FIELDS["multiplier"], (MultiplierOp.LOW_LOW, MultiplierOp.HIGH_HIGH)),
}


def events(image: Image, uses: Sequence[RoutineUse]) -> Events:
    """The RAM's accesses, the adder's loads and passes, and the partial products of these calls."""
    return count_events(image, _PROBES, uses)


def inventory(machine: FourQMachine, image: Image, technology: Technology) -> Inventory:
    """All the cores, and what they share. Their duties are those with every core at work."""
    cores, strategy, key_bits = machine.cores, strategy_rom(image), machine.key_bits(image)
    memories = {
        "RAMs": Memory(
            REGISTERS, FIELD_BITS, cores, True, reads={"reads": 2 * cores}, writes={"writes": cores}
        ),
        "program ROMs": Memory.rom(image.program, INSTRUCTION.width, WORDS, cores),
        "strategy ROMs": Memory.rom(strategy.stored, strategy.stored_format.width, CALLS, cores),
    }
    ladder = Logic() if machine.scalar_unit else Logic.selection(1, key_bits)
    # A product's four partial products are spread over its interval. Without clock gating, the
    # multiplier takes the low limbs again between them.
    interval = {"partials": PRODUCT_INTERVAL / len(PARTIAL_PRODUCTS)}
    switches = {"partials": 1.0} if technology.gates_clocks else interval
    own = {
        "multipliers": (_multiplier(technology), Duty(switches, {"partials": 1 / 2}, interval)),
        "adders": (_adder(), Duty({"passes": 1}, {"loads": 2 / 3, "passes": 1 / 3})),
        "RAMs": (Logic(registers=2 * FIELD_BITS, selectors=FIELD_BITS), Duty({"reads": 1})),
        "program ROMs": (held(INSTRUCTION.width), Duty(EVERY_CYCLE)),
        "strategy ROMs": (Logic(), IDLE),
        "controllers": (_CONTROLLER + ladder, Duty({CYCLES: 1 / 4}, clocked=EVERY_CYCLE)),
    }
    parts = {name: (cores * logic, duty) for name, (logic, duty) in own.items()}
    copies = cores * key_bits if cores > 1 and not machine.scalar_unit else 0
    port = held(HOST_BUFFER_BITS + key_bits + copies) + Logic.selection(HOST_BUFFER_BITS, 1 + cores)
    parts["host port"] = port, IDLE
    if machine.scalar_unit:
        parts["scalar unit"] = _scalar_unit(cores, technology)
        memories["scalar unit"] = Memory(DIGITS, DIGIT_BITS, cores, reads={CYCLES: cores})
    paths = {
        "adder": Path(gates=3, fanout=2 * FIELD_BITS) + Path.addition(FIELD_BITS + 2),
        "multiplier": technology.product_path(_TILE_BITS, _TILE_BITS),
    }
    if machine.scalar_unit:
        paths["scalar unit"] = technology.product_path(ROW_BITS, ROW_DSP_BITS)
    parameters = {
        "cores": Parameter(cores, "cores"),
        "ladder_cores": Parameter(cores * (machine.scalar_unit is None), "method"),
        "scalar_units": Parameter(machine.scalar_unit is not None, "method"),
    }
    return Inventory.of(parts, paths, parameters, memories)


def _multiplier(technology: Technology) -> Logic:
    """The operands and their limbs, a grid of tiles with its sums, and the accumulator."""
    bits, row_bits = 2 * LIMB_BITS, LIMB_BITS + _TILE_BITS
    operands = held(2 * FIELD_BITS) + Logic(registers=2 * bits, selectors=bits)
    tile = technology.product(_TILE_BITS, _TILE_BITS) + Logic(registers=2 * _TILE_BITS)
    half_bits = row_bits + _TILE_BITS
    sums = Logic(registers=_ROWS * row_bits + 2 * half_bits + 2 * bits)
    sums += Logic.additions(_ROWS * LIMB_BITS + 2 * row_bits + half_bits, row_bits)
    accumulator = held(2 * bits) + Logic.additions(bits, bits) + Logic.selection(bits, 3)
    return operands + _ROWS**2 * tile + sums + accumulator


def _adder() -> Logic:
    """Two operands and the result. Each side of the addition has three sources, and one a sign."""
    selections = Logic.selection(2 * FIELD_BITS, 3) + Logic(selectors=FIELD_BITS / 2)
    return held(3 * FIELD_BITS) + selections + Logic.additions(FIELD_BITS, FIELD_BITS)


def _scalar_unit(cores: int, technology: Technology) -> tuple[Logic, Duty]:
    """A row of tiles with its total, and the ring of sub-scalars. It works once for each scalar."""
    sum_bits, total_bits = ROW_BITS + ROW_DSP_BITS, SCALAR_BITS + ROW_BITS
    tile = technology.product(ROW_BITS, ROW_DSP_BITS) + Logic(registers=2 * sum_bits)
    row = ROW_DSPS * (tile + Logic.additions(sum_bits, sum_bits))
    kept = total_bits + SHORT_ROWS * ROW_BITS + SUB_SCALAR_BITS + SCALAR_BITS
    sums = Logic.additions(total_bits + SUB_SCALAR_BITS, total_bits / 3)
    rows = _SUB_SCALARS * (LONG_ROWS + _SUB_SCALARS * SHORT_ROWS)
    # Each of a scalar's digits is one call of a routine.
    return row + held(kept) + Logic(selectors=kept) + sums, Duty({CALLS: cores * rows / DIGITS})
