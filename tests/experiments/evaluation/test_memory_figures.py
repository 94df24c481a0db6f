"""`rom_bits` and `ram_bits` are exact on every machine, and serve in a sweep like any figure."""

import re
import shutil

import pytest

import isosim
from tests.released.stored import CFABF64
from tests.support import TOY21

TOY = {"prime": TOY21, "workload": "sidh"}
FOURQ = {"machine": "fourq", "workload": "fourq", "method": "ladder"}


@pytest.mark.parametrize(
    "keys",
    [
        TOY,
        TOY | {"read_ports": 4, "write_ports": 2, "cores": 2},
        TOY | {"adders": 2, "register_banks": 2},
    ],
    ids=str,
)
def test_together_they_are_the_memory_bits_of_a_core_in_cells(keys):
    result = isosim.run(**keys, device="osu018")
    assert result.rom_bits + result.ram_bits == result.area.memory_bits
    on_fpga = isosim.run(**keys).as_dict()
    assert (on_fpga["rom_bits"], on_fpga["ram_bits"]) == (result.rom_bits, result.ram_bits)


def test_rom_bits_are_those_of_the_exported_verilog(tmp_path):
    isosim.export({"design": TOY}, out=tmp_path)
    top = "".join(path.read_text() for path in (tmp_path / "rtl").glob("*.sv"))
    roms = re.findall(r"isosim_rom #\(\s*\.WIDTH\((\d+)\),\s*\.DEPTH\((\d+)\)", top)
    assert len(roms) == 2
    assert isosim.run(**TOY).rom_bits == sum(int(width) * int(depth) for width, depth in roms)


def test_several_fourq_cores_have_memories_of_their_own():
    one, two = isosim.run(**FOURQ), isosim.run(**FOURQ, cores=2)
    assert one.ram_bits == 256 * 127
    assert (two.rom_bits, two.ram_bits) == (2 * one.rom_bits, 2 * one.ram_bits)


def test_carmela_has_those_of_our_verilog_on_every_device():
    keys = TOY | {"machine": "carmela"}
    papers, ours = isosim.run(**keys), isosim.run(**keys, device="osu018")
    assert (papers.rom_bits, papers.ram_bits) == (ours.rom_bits, ours.ram_bits)
    assert min(ours.rom_bits, ours.ram_bits) > 0


def test_a_file_of_flip_flops_has_no_copies():
    keys = TOY | {"read_ports": 4, "write_ports": 2}
    in_blocks, in_flip_flops = isosim.run(**keys), isosim.run(**keys, register_memory="flip-flops")
    assert in_blocks.ram_bits == 4 * 2 * in_flip_flops.ram_bits


def test_a_processor_has_both():
    serial, cortex = (isosim.run(**TOY, machine=name) for name in ("word-serial", "cortex-m4"))
    assert serial.ram_bits == 2 * 32 * (2 * serial.registers_used + 1)  # Two copies, with the key.
    assert cortex.ram_bits == 8 * (
        cortex.system["data_bytes"] + cortex.system["kernel_stack_bytes"]
    )
    assert cortex.rom_bits > serial.rom_bits + 8 * cortex.system["kernel_code_bytes"]


def test_they_are_objectives_limits_and_columns(tmp_path):
    small, large = (isosim.run(**TOY, queue_depth=depth).rom_bits for depth in (2, 4))
    config = {
        "design": TOY,
        "sweep": {"queue_depth": [1, 2, 4]},
        "objectives": ["rom_bits", "cycles"],
        "limits": {"rom_bits": small},
    }
    swept = isosim.sweep(config, out=tmp_path, jobs=1)
    assert [row["status"] for row in swept.rows] == ["ok", "ok", "infeasible"]
    assert swept.rows[2]["reason"].startswith(f"rom_bits: {large:,} is beyond")
    assert [row["design"]["queue_depth"] for row in swept.front()] == [1, 2]
    assert list(swept.frame()["rom_bits"])[1:] == [small, large]


def test_a_released_store_has_them_as_unknown(tmp_path):
    swept = isosim.load_sweep(shutil.copytree(CFABF64 / "sweep", tmp_path / "sweep"))
    assert {(row["rom_bits"], row["ram_bits"]) for row in swept.rows} == {(None, None)}
    assert swept.front(["rom_bits", "cycles"]) == []
