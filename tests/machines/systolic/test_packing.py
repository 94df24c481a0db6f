"""A packed program ROM gives every cycle's instruction again, in Python and in the Verilog."""

import re
from dataclasses import replace

import pytest

import isosim
from isosim.design.point import resolve
from isosim.machines.systolic.model.packing import stored_program
from tests.front_ends import check_front_ends
from tests.machines.systolic.random_designs import random_design, random_folding_design
from tests.support import TOY21, seeds


def routine_words(image, name):
    entry = image.routines[name]
    later = (other for other in image.routines.values() if other > entry)
    return image.program[entry : min(later, default=None)]


def instructions(words, instruction):
    """The fields that are not 0, in each cycle."""
    cycles = []
    for word in words:
        fields = {name: value for name, value in instruction.unpack(word).items() if value}
        cycles += [{}] * (word ^ instruction.pack(stall=1)) if "stall" in fields else [fields]
    return cycles


def restored(words, stored):
    unpacked = list(map(stored.format.unpack, words))
    cycles, now = [{} for fields in unpacked for _ in range(fields["cycles"])], 0
    for fields in unpacked:
        for name, lead in stored.leads.items():
            if fields[name]:
                cycles[now + lead][name] = fields[name]
        now += fields["cycles"]
    assert unpacked[-1]["cycles"] == 1  # The sequencer cannot wait after a routine's last word.
    return cycles


@pytest.mark.parametrize("seed", range(12))
def test_each_routine_is_restored_cycle_by_cycle_and_called_as_before(seed):
    build = resolve(random_design(seed)).build()
    image, instruction = build.image, build.machine.instruction
    stored = stored_program(replace(image, is_packed=True), instruction)
    assert len(stored.image.program) < len(image.program)
    for name in image.routines:
        expected = instructions(routine_words(image, name), instruction)
        assert restored(routine_words(stored.image, name), stored) == expected
    moved = {image.routines[name]: entry for name, entry in stored.image.routines.items()}
    for at, step in enumerate(map(image.step, range(len(image.strategy)))):
        assert stored.image.step(at) == step._replace(entry=moved[step.entry])


def export_packed(keys, directory):
    """With the highest limit that the program does not meet as it is."""
    limited = keys | {"rom_limit_kbit": (resolve(keys).build().rom_bits() - 1) // 1000}
    isosim.export({"design": limited}, out=directory)
    (top,) = (path for path in (directory / "rtl").iterdir() if "due_fields" in path.read_text())
    return limited, top


def test_rom_bits_are_those_of_the_verilog_with_its_call_table(tmp_path):
    keys, top = export_packed({"prime": TOY21, "adders": 2}, tmp_path)
    text = top.read_text()
    roms = re.findall(r"isosim_rom #\(\s*\.WIDTH\((\d+)\),\s*\.DEPTH\((\d+)\)", text)
    rows = re.findall(r"call_row = (\d+)'h", text)
    held = sum(int(width) * int(depth) for width, depth in roms) + sum(map(int, rows))
    assert (len(roms), bool(rows), held) == (2, True, isosim.run(**keys).rom_bits)


@pytest.mark.parametrize("seed", seeds(0, 2, 12))
@pytest.mark.parametrize("draw", [random_design, random_folding_design])
def test_the_verilog_makes_the_same_writes(draw, seed, tmp_path):
    export_packed(draw(seed), tmp_path)
    check_front_ends(tmp_path)
    assert isosim.cosim(tmp_path).difference is None


@pytest.mark.slow
def test_a_delay_line_that_is_tapped_too_early_is_caught(tmp_path):
    _, top = export_packed({"prime": TOY21, "adders": 2}, tmp_path)
    planted, taps = re.subn(r"(early_multiplier_q\[)[1-9]\d*", r"\g<1>0", top.read_text())
    assert taps
    top.write_text(planted)
    assert isosim.cosim(tmp_path).difference is not None
