"""What an export of the FourQ processor is made from."""

from random import Random

from isosim.machines.fourq.model import encoding
from isosim.machines.fourq.model.machine import (
    ACCUMULATIONS,
    FIELD_BITS,
    MODULUS,
    REGISTERS,
    FourQMachine,
)
from isosim.machines.fourq.model.scalar_unit import DIGITS
from isosim.machines.fourq.rtl import constants
from isosim.models.image import Image, Port
from isosim.models.technologies.technology import Technology
from isosim.rtl.host import writes_digest
from isosim.rtl.package import Hardware
from isosim.simulator.engine import Engine, Transaction, read_outputs

_CORE = (
    *("step_memory", "gapless_sequencer", "address_recoder"),
    *("limb_product", "multiplier_path", "adder_path"),
)
_SCALAR_UNIT = "truncated_multiplier", "scalar_unit", "digit_memory"


def hardware(
    machine: FourQMachine,
    image: Image,
    technology: Technology,
    scalar_unit_cycles: int,
    engine: Engine,
) -> Hardware:
    """All the cores and what they share. `engine` gives the answers that several are checked by."""
    unit, several = machine.scalar_unit, machine.cores > 1
    modules = [*_CORE, *(_SCALAR_UNIT if unit else ["key_bit"]), *["dispatcher"] * several]
    key_bits = machine.key_bits(image)
    ports = list(image.tasks.values())
    keyed = [port for port in ports if any(step.key_step for step in image.steps(port))]
    tried = (keyed or ports)[0]
    accumulations = list(zip(encoding.PARTIAL_PRODUCTS, ACCUMULATIONS, strict=True))
    variables = {
        "machine": machine,
        "encoding": encoding,
        "field_bits": FIELD_BITS,
        "registers": REGISTERS,
        "digits": DIGITS,
        "openings": constants.openings(image),
        "recoder": constants.recoder(machine, image),
        "scalar_unit": unit and constants.scalar_unit(unit, scalar_unit_cycles, technology),
        "keyed_tasks": [port.first_step for port in keyed],
        "clearing": [op for op, steps in accumulations if steps.clears_first],
        "shifting": [op for op, steps in accumulations if steps.shifts_after],
        "writes_digest": writes_digest,
        "trials": [
            _trial(engine, tried, min(key_bits, tried.key_bits), seed=core)
            for core in range(machine.cores if several else 0)
        ],
    }
    return Hardware(
        package=__package__,
        modules=tuple(f"isosim_{name}" for name in modules),
        variables=variables,
        registers=REGISTERS,
        register_bits=FIELD_BITS,
        instruction_bits=encoding.INSTRUCTION.width,
        checks="checks.svh.j2" if several else None,
        key_bits=key_bits,
    )


def _trial(engine: Engine, port: Port, key_bits: int, seed: int) -> Transaction:
    """Work for one of several cores, which the test bench runs on all of them at once.

    The core computes alike on any values, so these need not be a point of the curve.
    """
    random = Random(seed)
    written = {register: random.randrange(MODULUS) for register in port.input_registers}
    for register, value in written.items():
        engine.write(register, value)
    key = random.getrandbits(key_bits)
    run = engine.run(port, key, trace=True)
    return Transaction("trial", port, written, key, run, read_outputs(engine, port))
