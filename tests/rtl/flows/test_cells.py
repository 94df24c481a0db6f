"""Standard cells: reading a library, and area and timing from Yosys and OpenSTA."""

import gzip
import json
import re
from pathlib import Path

import pytest

import isosim
from isosim.errors import ToolError
from isosim.models.technologies.devices import OSU018
from isosim.models.technologies.liberty import read_library
from isosim.rtl.flows.memories import memory_instances
from isosim.rtl.flows.tools import call, make
from tests.support import sets

TINY = {"prime": {"e2": 4, "e3": 1, "f": 4}, "workload": "chain", "multipliers": 2}
TINY |= {"radix_bits": 4, "chain_length": 2}


def library(folder, *cells):
    body = "".join(
        f'cell ("c{at}") {{ area : {area}; pin(Y) {{ function : "{function}"; }} }}\n'
        for at, (function, area) in enumerate(cells)
    )
    path = folder / "own.lib"
    path.write_text(f"/* library (comment) */\nlibrary (own) {{\n{body}}}\n")
    return path


def test_the_named_library_is_debians_file():
    found = OSU018.library()
    assert (found.family, found.gate_area) == (OSU018.family, OSU018.gate_area)
    assert found.buffer_name == OSU018.buffer_name


@pytest.mark.parametrize(
    "nand", ["(!(A B))", "!(A1 & A2)", "(!A) | (!B)", "(A*B)'", "!A+!B", "(!A1) + (!A2)"]
)
def test_a_gate_equivalent_is_the_smallest_nand_however_it_is_written(tmp_path, nand):
    others = [(one, 1) for one in ("!A", "(A B)", "!(A+B)", "!(A B C)", "(!A) & (!B)", "!A | B")]
    found = read_library([library(tmp_path, *others, (nand, 5), (nand, 3.75))])
    assert found.gate_area == 3.75
    assert found.family.startswith("own@")


def test_a_library_that_cannot_be_used_is_bad_input(cli, tmp_path):
    Path("text.lib").write_text("no library here")
    without_nand = library(tmp_path, ("!A", 1))
    for path, said in (
        ("absent.lib", "No such file"),
        ("text.lib", "not a Liberty file"),
        (without_nand, "give gate_area"),
    ):
        done = cli("run", *sets(**TINY, device={"liberty": str(path)}))
        assert (done.exit_code, said in done.stderr) == (2, True)


def test_a_library_that_was_never_characterised_has_no_figures(tmp_path):
    result = isosim.run(**TINY, device={"liberty": str(library(tmp_path, ("!(A B)", 2)))})
    assert (result.area.kge, result.clock_mhz, result.verified) == (None, None, True)
    assert "isosim characterise" in " ".join(result.notes)


@pytest.mark.slow
def test_a_core_is_mapped_and_timed_and_its_area_follows_the_library(cli):
    isosim.export({"design": TINY | {"device": "osu018"}}, out="core")
    found = json.loads(cli("synth", "core", "--json").stdout)
    area = found["area"]
    assert area["um2"] == pytest.approx(area["kge"] * 24_000, rel=1e-3)
    assert area["memory_bits"] == found["estimate"]["memory_bits"]
    assert area["ffs"] == found["cells"]["DFFPOSX1"] < 256 * 20
    assert found["critical_path"]["modules"]
    slack = re.search(r"([\d.]+) +slack", make(Path("core"), "timing"))
    assert found["clock_mhz"] == pytest.approx(1000 / (100 - float(slack[1])), rel=1e-3)

    assert area["ram_kge"] == found["estimate"]["ram_kge"]
    assert area["rom_kge"] == pytest.approx(found["estimate"]["rom_kge"], rel=0.15)
    assert area["total_kge"] == pytest.approx(area["kge"] + area["rom_kge"] + area["ram_kge"])
    assert "RAM priced from macros" in found["tool"]
    check_rom_gates(Path("core"))

    isosim.export({"design": TINY | {"device": {"liberty": awkward_library()}}}, out="awkward")
    other = isosim.synth("awkward")
    assert not any("lpflow" in cell for cell in other.cells)
    assert (other.area.um2, other.area.kge) == pytest.approx((2 * area["um2"], area["kge"]), 0.02)
    assert other.clock_mhz == pytest.approx(found["clock_mhz"], rel=0.05)
    Path("awkward/build/cells.lib").unlink()
    slack = re.search(r"([\d.]+) +slack", make(Path("awkward"), "timing"))
    assert other.clock_mhz == pytest.approx(1000 / (100 - float(slack[1])), rel=1e-3)


def awkward_library():
    """osu018 at twice the size, with everything that another library trips the tools with."""
    text = OSU018.files[0].read_text()
    text = re.sub(r"area : (\d+)", lambda area: f"area : {2 * int(area[1])}", text)
    text = text.replace('clear : "(!R)";', "clear : !R ;")
    head, *cells = re.split(r"(?=\ncell \()", text.rstrip().removesuffix("}"))
    nand = next(cell for cell in cells if "(NAND2X1)" in cell)
    cells.append(nand.replace("NAND2X1", "lpflow_nand").replace("area : 48", "area : 1"))
    cells.append('cell (TIEHI) { area : 8; pin(Y) { direction : output; function : "1"; } }')
    head += "wire_load (long) { capacitance : 0.1; slope : 1; fanout_length (1, 1); }\n"
    head += "default_wire_load : long;"
    assert "clear : !R ;" in text
    # No shell or script may interpret these names.
    names = [f"my $(cells) [{part}]; 'too'.lib.gz" for part in "ab"]
    for name, own in zip(names, (cells[:10], cells[10:]), strict=True):
        Path(name).write_bytes(gzip.compress("".join([head, *own, "}"]).encode()))
    return names


def check_rom_gates(export):
    """The mapped gates of the program's ROM give its words, and a changed word would show."""
    rom = next(one for one in memory_instances(export / "build") if "program" in one.name)
    words = [int(word, 16) for word in (export / "rom/program.hex").read_text().split()]
    addresses = range(0, len(words), len(words) // 8)
    script = [
        "read_liberty build/cells.lib; read_verilog build/roms.v; flatten",
        f"cd \\{rom.type}",
        *(
            f"sat -seq 2 -set enable_i 1 -set address_i {address} -prove-skip 1 -verify "
            f"-prove word_o {rom.shape.bits}'d{words[address]}"
            for address in addresses
        ),
    ]
    call(["yosys", "-q", "-p", "; ".join(script)], export)
    with pytest.raises(ToolError, match="proof did fail"):
        call(["yosys", "-q", "-p", "; ".join(script[:3]).replace("i 0 ", "i 1 ")], export)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"machine": "carmela", "loadable": True},
        {"machine": "word-serial", "loadable": True, "hash_unit": "serial"},
        {"machine": "word-serial", "ram_ports": 3},
    ],
)
def test_the_estimated_ram_is_that_of_the_verilog(keys, tmp_path):
    design = keys | {"workload": "x25519", "device": "osu018"}
    estimate = isosim.export({"design": design}, out=tmp_path / "core").result.area
    # The export's own script lists the memories before it maps any logic.
    listing, _ = (tmp_path / "core/synth/yosys.ys").read_text().split("\nsynth ")
    listing += "\ndelete */p:*; flatten; json -o build/instances.json isogeny_core/t:*_memory*"
    (tmp_path / "core/list.ys").write_text(listing)
    (tmp_path / "core/build").mkdir(exist_ok=True)
    call(["yosys", "-q", "list.ys"], tmp_path / "core")
    shapes = [memory.shape for memory in memory_instances(tmp_path / "core/build")]
    um2 = sum(OSU018.memories.price(shape).um2 for shape in shapes if not shape.is_rom)
    assert estimate.ram_kge == pytest.approx(um2 / 24_000, abs=0.01)


@pytest.mark.slow
def test_a_slow_macro_sets_the_synthesised_clock(tmp_path):
    device = {"liberty": "osu018", "ram": {"um2": 20, "access_ns": 25}}
    isosim.export({"design": TINY | {"device": device}}, out=tmp_path)
    found = isosim.synth(tmp_path)
    assert found.clock_mhz == 40
    assert found.critical_path["modules"] == ["isosim_register_memory"]


@pytest.mark.long
def test_an_export_that_lists_no_memories_has_its_logic_measured(tmp_path):
    """As those of cfabf64 do not."""
    isosim.export({"design": TINY | {"device": "osu018"}}, out=tmp_path)
    record = tmp_path / "isosim-export.json"
    record.write_text(record.read_text().replace('"synth/roms.ys",', ""))
    found = isosim.synth(tmp_path)
    assert (found.area.kge > 0, found.area.total_kge, "macros" in found.tool) == (True, None, False)
