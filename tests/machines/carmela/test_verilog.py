"""Carmela's Verilog against its simulator: hand-assembled batches, and then whole exports."""

from dataclasses import replace
from random import Random

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import ToolError
from isosim.machines.carmela.engine.reference import CarmelaReference
from isosim.machines.carmela.model.encoding import Opcode
from isosim.machines.carmela.model.machine import (
    CONTROL_CYCLES,
    LEAST_CONTROL_CYCLES,
    CarmelaMachine,
    ControlCycles,
)
from isosim.machines.carmela.rtl.hardware import hardware
from isosim.models.image import Image, Port
from isosim.models.sequencer import Step, step_format
from isosim.rtl.flows.tools import make
from isosim.rtl.package import package_files, write_files
from isosim.simulator.engine import Transaction
from tests.front_ends import check_front_ends
from tests.machines.carmela.test_engines import RETURN, SELECT, batch, call, prime_with
from tests.rtl.bus.test_driver import export
from tests.rtl.small_workload import DESIGN
from tests.steered import steered
from tests.support import TOY21, long, slow

NARROW = {"machine": "carmela", "mac_bits": 64}
SUBTRACT = {"subtract": 1}
FASTEST = {f"{name}_cycles": least for name, least in LEAST_CONTROL_CYCLES._asdict().items()}
# The first registers of the groups of eight values that the host writes, and of the results.
EXTREME, REDUCIBLE, TESTED, RESULTS = 0, 8, 16, 32
FLAG = 24


def host_values(machine):
    p, half, random = machine.modulus, machine.register_values.stop, Random(1)
    extreme = [-half, half - 1, -1, 0, *(random.randrange(-half, half) for _ in range(4))]
    reducible = [-2 * p, -p - 1, -p, -1, 0, p - 1, p, 2 * p - 1]
    top_word = 1 << (machine.montgomery_bits - machine.mac_bits)
    tested = [0, p, 1, p - 1, p - 2, top_word, p - top_word, 2]
    return dict(enumerate([*extreme, *reducible, *tested]))


def every_batch():
    """A routine with each kind of batch and of control word, on the values of `host_values`."""

    def lanes(first, right, count=4, **more):
        return [(RESULTS + at, first + at, right(at), more) for at in range(count)]

    words = [SELECT]
    words += batch(Opcode.MULTIPLY, *lanes(EXTREME, lambda at: (at + 1) % 8, 8))
    words += batch(Opcode.SQUARE, *lanes(EXTREME, lambda _: 0, 8))
    words += batch(Opcode.ADD, (RESULTS, 0, 1), (RESULTS + 1, 2, 1, SUBTRACT), (RESULTS + 2, 2, 2))
    words += batch(Opcode.ADD, (RESULTS + 9, 3, 1, {**SUBTRACT, "result_stride": 256 - 2}))
    for half in 0, 4:
        words += batch(Opcode.REDUCE, *lanes(REDUCIBLE + half, lambda _: 0))
        for question in {}, SUBTRACT:
            words += batch(Opcode.TEST, *lanes(TESTED + half, lambda at: 4 + at, **question))
    # A test in place, and the same subroutine twice, which doubles a register in place.
    words += batch(Opcode.TEST, (TESTED + 1, TESTED + 1, 2))
    return [*words, call(3), call(2), RETURN, *batch(Opcode.ADD, (2, 2, 2)), RETURN]


def flag_routines():
    """The flag becomes 0, a top word alone, 0 as a product, −1, and a product of extremes."""
    zero, top_word = TESTED, TESTED + 5
    ways = [
        (Opcode.ADD, zero, zero),
        (Opcode.ADD, zero, top_word),
        (Opcode.MULTIPLY, zero, top_word),
        (Opcode.ADD, REDUCIBLE + 3, zero),
        (Opcode.MULTIPLY, EXTREME, EXTREME),
    ]
    # Another register is written after the flag, and must not be taken for it.
    return [
        [*batch(opcode, (FLAG, *operands), (RESULTS, 1, 3)), RETURN] for opcode, *operands in ways
    ]


def export_batches(folder, machine, device="xc7a100t"):
    """`every_batch`, and then jumps over a routine that is only a return."""
    program = [RETURN, *every_batch()]
    steps = [Step(0, 2, 0, 0, 0), Step(1, 1, 3, 0, 0)]
    for words in flag_routines():
        steps += Step(len(program), 1, 0, 0, 0, 1, len(steps) + 2), Step(0, 1, 0, 0, 0)
        program += words
    steps.append(Step(0, 1, 0, 0, 1))
    word, port = step_format(steps), Port(0, 1, 1, {}, {}, most_jumps=len(steps))
    roms = tuple(program), tuple(step.packed(word) for step in steps)
    image = Image(*roms, word, {}, {"task": port}, 0, RESULTS, {}, (), flag_register=FLAG)
    engine, values = CarmelaReference(machine, image), host_values(machine)
    for register, value in values.items():
        engine.write(register, value)
    run = engine.run(port, key=0, trace=True)
    assert run.jumps == [False, True, False, True, True]
    written = {at: value % (1 << machine.montgomery_bits) for at, value in values.items()}
    transaction = Transaction("task", port, written, 0, run, {1: values[1]})
    target = resolve({"device": device}).device
    core = hardware(machine, image, target.technology, hashes=False)
    options = {"top": "core", "clock_mhz": 100, "device": target, "notes": ()}
    write_files(folder, package_files(core, image, [transaction], **options))
    return f"PASS: 1 registers, {len(run.writes)} writes"


def machine_of(mac_bits, words, zero_words, control=CONTROL_CYCLES):
    return CarmelaMachine(prime_with(words, zero_words, mac_bits), mac_bits, control)


def replace_in(path, old, new):
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize(
    ("size", "control", "device"),
    [
        ((64, 1, 0), LEAST_CONTROL_CYCLES, "lfe5u-85f"),
        ((64, 3, 1), CONTROL_CYCLES, "osu018"),
        slow((64, 2, 0), ControlCycles(issue=1, call=7, select=2), "xczu9eg"),
        slow((64, 5, 4), ControlCycles(issue=3, call=255, select=255), "osu018"),
        slow((128, 2, 1), ControlCycles(issue=255, call=6, select=1), "osu018"),
        slow((256, 1, 0), CONTROL_CYCLES, "osu018"),
    ],
)
def test_each_batch_gives_the_simulators_writes_at_the_extremes(size, control, device, tmp_path):
    verdict = export_batches(tmp_path, machine_of(*size, control), device)
    check_front_ends(tmp_path)
    assert verdict in make(tmp_path, "icarus")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("core.sv", ".SELECT_CYCLES(16)", ".SELECT_CYCLES(15)"),
        ("isosim_mac.sv", "is_zero_q || is_modulus_q", "is_zero_q"),
        ("isosim_mac_multiplier.sv", "a_negative && b_negative", "1'b0"),
        ("core.sv", "write && write_address == AddressBits'(24)", "write"),
    ],
)
def test_a_fault_planted_in_the_verilog_is_caught(file, old, new, tmp_path):
    export_batches(tmp_path, machine_of(64, 1, 0), "osu018")
    replace_in(tmp_path / "rtl" / file, old, new)
    with pytest.raises(ToolError, match="FAIL"):
        make(tmp_path, "icarus")


@pytest.mark.slow
def test_a_reset_anywhere_in_a_task_leaves_a_core_that_works(tmp_path):
    verdict = export_batches(tmp_path, machine_of(64, 1, 0, LEAST_CONTROL_CYCLES), "osu018")
    interrupted = """
    for (int delay = 0; delay < 450; delay = delay + 13) begin
      issue(Start, 0);
      repeat (delay) tick;
      rst = 1'b1;
      repeat (4) tick;
      rst = 1'b0;
      repeat (12) begin
        if (busy !== 1'b0 || dut.write !== 1'b0) $fatal(1, "FAIL: it runs on after a reset");
        tick;
      end
    end
    checks = 0;"""
    replace_in(tmp_path / "tb/core_tb.sv", "    checks = 0;", interrupted)
    assert verdict in make(tmp_path, "icarus")


def test_tasks_whose_digits_differ_in_width_have_no_verilog():
    design = resolve({"machine": "carmela", "workload": "sidh", "prime": TOY21})
    build = design.build()
    name, port = next(iter(build.image.tasks.items()))
    tasks = {**build.image.tasks, name: replace(port, digit_bits=2)}
    assert build.hardware(design.device.technology)
    wider = replace(build, image=replace(build.image, tasks=tasks))
    assert wider.hardware(design.device.technology) is None


@pytest.mark.parametrize(
    "keys",
    [
        {"workload": "sidh", "prime": TOY21, "preset": "optimized"},
        slow({**steered(3, 70), **FASTEST}),
        long({"workload": "sike", "prime": "p434", "mac_bits": 128}),
        long({"workload": "sike", "prime": "p434", "mac_bits": 256}),
        long({"workload": "ecc", "curve": "P-256", "mac_bits": 128}),
    ],
)
def test_an_export_matches_in_every_write_and_cycle(keys, tmp_path):
    simulated = isosim.export({"design": NARROW | keys}, out=tmp_path).result
    check_front_ends(tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)
    # SIKE's key generation runs too, which `operations` leaves out.
    assert verilog.writes == sum(
        routine.calls * (routine.products + routine.additions) for routine in simulated.routines
    )


@pytest.mark.slow
def test_the_driver_runs_tasks_and_hashes_through_the_bus(tmp_path):
    export(NARROW | {"workload": DESIGN["workload"], "issue_cycles": 1}, tmp_path)
    check_front_ends(tmp_path)
    assert "PASS" in make(tmp_path, "test-driver")
