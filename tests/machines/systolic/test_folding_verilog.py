"""A folding core's Verilog, on any legal sequence of opcodes and on operands at their bounds.

A compiled program reaches neither, so these tests write their own.
"""

from collections import Counter
from random import Random

import pytest

from isosim.compiler.placement import Address, PlacedOperation
from isosim.errors import ToolError
from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.rtl.hardware import hardware
from isosim.models.image import Image, Port
from isosim.models.opcodes import Kind
from isosim.models.sequencer import Step, step_format
from isosim.models.technologies.devices import named_devices
from isosim.rtl.flows.tools import make
from isosim.rtl.package import package_files, write_files
from isosim.simulator.engine import Transaction, read_outputs
from isosim.simulator.residues import BoundError, Residues
from tests.front_ends import check_front_ends
from tests.support import seeds

PRIMES = [5 * 2**32 - 1, 2**31 - 1, 2**40 - 87, 0xC5A3F1D9]
FORMS = {
    "plain": {"guard_bits": 1},
    "sums": {"guard_bits": 2, "sums_of_products": True},
    "karatsuba": {"word": "fp2", "guard_bits": 3},
    "paired": {"word": "fp2", "guard_bits": 2, "pipelines": 2},
}
INPUT_WORDS, OUTPUT_WORDS, OPERATIONS = 24, 8, 120


def random_machine(random, form):
    keys = FORMS[form] | {
        "multiplier_interval": random.randint(1, 4),
        "multiplier_depth": random.randint(1, 3),
        "adder_bits": random.choice([8, 11, 20, 64]),
        "adders": random.randint(1, 2),
        "read_ports": random.choice([1, 2, 4, 6]),
        "write_ports": random.randint(1, 3),
        "read_latency": random.randint(1, 3),
        "forwarding": random.random() < 0.5,
        "register_memory": random.choice(["block", "lut", "flip-flops"]),
        "inversion_unit": random.random() < 0.2,
        "tests": random.random() < 0.7,
    }
    registers = (INPUT_WORDS + OUTPUT_WORDS) * (2 if "word" in keys else 1)
    return SystolicMachine(random.choice(PRIMES), multiplier="folding", registers=registers, **keys)


def edge_words(machine, random):
    """Each register is a multiple of p, or just below one, or anything."""
    p, arithmetic = machine.modulus, machine.arithmetic
    bounds = [p << bits for bits in range(arithmetic.guard_bits + 2)]
    edges = [0, 1, p, *(bound - 1 for bound in bounds)]

    def value():
        return random.choice(edges) if random.random() < 0.6 else random.randrange(bounds[2])

    words = [[edge] * arithmetic.parts for edge in edges]
    return words + [[value() for _ in words[0]] for _ in range(INPUT_WORDS - len(words))]


def legal_operands(machine, opcode, words, random):
    residues = Residues(machine.modulus, *machine.unit.reduction)
    while True:
        chosen = random.choices(range(len(words)), k=opcode.operands)
        if opcode.kind is Kind.IF_ODD and words[chosen[0]][0] > machine.modulus:
            continue
        try:
            residues.evaluate(opcode, [value for word in chosen for value in words[word]])
        except BoundError:
            continue
        return chosen


def dense_routine(machine, words, random):
    """Each operation is read as early as the reservation tables allow, but now and then later."""
    datapath, operations, held, read = machine.datapath, [], Counter(), 0
    capacities, units = dict(datapath.capacities), machine.wiring.units
    opcodes = [*units[0].opcodes, *4 * machine.unit.opcodes]
    chosen = random.choices(opcodes, k=OPERATIONS) + [unit.opcodes[0] for unit in units[-1:]]
    for opcode in chosen:
        timing, target = datapath.timings[opcode], INPUT_WORDS + len(operations) % OUTPUT_WORDS
        holds = [*timing.holds, (target, timing.write)]
        read += random.choice([0, 0, 0, 1, 2])
        while any(held[name, read + at] >= capacities.get(name, 1) for name, at in holds):
            read += 1
        held.update((name, read + at) for name, at in holds)
        places = *legal_operands(machine, opcode, words, random), target
        addresses = tuple(Address(word, False) for word in places)
        operations.append(PlacedOperation(opcode, read, read + timing.write, addresses))
    return Assembler.of(machine)(operations)


def export_dense_routine(machine, random, device, folder):
    parts, words = machine.arithmetic.parts, edge_words(machine, random)
    steps = [Step(entry=0, repeat=1, index=0, key_step=0, last=1)]
    port = Port(0, 0, 1, inputs={}, outputs={"all": tuple(range(machine.registers))})
    image = Image(
        dense_routine(machine, words, random),
        (steps[0].packed(step_format(steps)),),
        step_format(steps),
        constants={},
        tasks={"all": port},
        swapped_registers=0,
        scratch_base=machine.registers,
        routines={"all": 0},
        register_names=("any",) * machine.words,
        parts=parts,
    )
    written = dict(enumerate(value for word in words for value in word))
    if parts == 2:  # The host writes only a real part, and the imaginary one is then 0.
        del written[1]
    engine = SystolicReference(machine, image)
    for register, value in written.items():
        engine.write(register, value)
    run = engine.run(port, 0, trace=True)
    done = Transaction("all", port, written, 0, run, read_outputs(engine, port))
    core = hardware(machine, device.technology)
    files = package_files(core, image, [done], top="core", clock_mhz=None, device=device, notes=())
    write_files(folder, files)


@pytest.mark.parametrize("seed", seeds(1, 4, 20))
@pytest.mark.parametrize("form", FORMS)
def test_every_sequence_gives_the_simulator_s_writes(form, seed, tmp_path):
    random = Random(f"{form} {seed}")
    machine = random_machine(random, form)
    device = named_devices()[random.choice(["lfe5u-85f", "lfe5u-85f", "xc7a200t", "osu018"])]
    if seed % 3 == 1:
        device = named_devices()["osu018"]._replace(gates_clocks=True)
    export_dense_routine(machine, random, device, tmp_path)
    check_front_ends(tmp_path)
    assert "PASS" in make(tmp_path, "icarus")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "right", "wrong"),
    [
        ("lazy_adder", "TestedBits = WIDTH - GUARD_BITS", "TestedBits = 1"),
        ("karatsuba_sums", "Bits = PRODUCT_BITS + 2", "Bits = PRODUCT_BITS"),
        ("karatsuba_factors", "{option_twice_a1, 1'b0}", "{1'b0, option_twice_a1 << 1}"),
        ("host_access", "will_write_odd_q ? buffer", "will_write_o ? ~buffer"),
    ],
)
def test_a_planted_fault_is_caught(module, right, wrong, tmp_path):
    keys = FORMS["karatsuba"] | {"registers": 2 * (INPUT_WORDS + OUTPUT_WORDS), "tests": True}
    machine = SystolicMachine(PRIMES[0], multiplier="folding", **keys)
    export_dense_routine(machine, Random(0), named_devices()["lfe5u-85f"], tmp_path)
    source = tmp_path / f"rtl/isosim_{module}.sv"
    assert right in source.read_text()
    source.write_text(source.read_text().replace(right, wrong))
    with pytest.raises(ToolError, match="FAIL"):
        make(tmp_path, "icarus")
