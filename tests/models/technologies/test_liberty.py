"""Reading Liberty files as people get them."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from isosim.design.point import resolve
from isosim.errors import InputError, ToolError
from isosim.models.technologies.boolean import parse_function
from isosim.models.technologies.liberty import read_library
from isosim.models.technologies.liberty_files import joined

UNITS = """time_unit : "1ps"; capacitive_load_unit (1, ff); leakage_power_unit : "1pW";
  nom_voltage : 0.7;"""
TEMPLATE = """power_lut_template (grid) {
    variable_1 : total_output_net_capacitance; index_1 ("1, 3");
    variable_2 : input_transition_time; index_2 ("10, 20, 40");
  }"""
NAND = """cell (NAND) { area : 4;
    leakage_power () { when : "A"; value : 100; } leakage_power () { when : "!A"; value : 300; }
    pin (A, B) { direction : input; capacitance : 2; rise_capacitance_range (1, 2.5); }
    pin (Y) { direction : output; function : "!(A B)";
      internal_power () { related_pin : "A"; when : "B";
        rise_power (grid) { values ("1, 2, 4", \\
                                    "3, 4, 6"); }
        fall_power (scalar) { values ("7"); } } } }"""
FLOP = """cell (FLOP) { area : 20; cell_leakage_power : 900;
    ff (IQ, IQN) { next_state : D ; clocked_on : CLK ; clear : !RN ; }
    pin (Q) { direction : output; function : IQ ; } }"""


def gate(name, area, function, more=""):
    return f'cell ({name}) {{ area : {area}; {more} pin (Y) {{ function : "{function}"; }} }}'


def write(name, *parts, units=UNITS):
    text = "library (own) {\n" + "\n".join((units, *parts)) + "\n}\n"
    path = Path(name).absolute()
    path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return path


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A + B C", lambda a, b, c: a or (b and c)),
        ("A ^ B * C", lambda a, b, c: (a != b) and c),
        ("!A&B | C'", lambda a, b, c: (not a and b) or not c),
        ("(A | B)' (C + 0) 1", lambda a, b, c: not (a or b) and c),
    ],
)
def test_a_function_has_libertys_precedence(text, expected):
    function = parse_function(text)
    for row in range(8):
        values = row & 1, row >> 1 & 1, row >> 2
        assert function.probability(dict(zip("ABC", values, strict=True))) == expected(*values)


def test_figures_come_in_one_set_of_units_whatever_the_order_of_a_tables_axes():
    library = read_library([write("a.lib", TEMPLATE, NAND, FLOP)])
    nand, flop = library.cells["NAND"], library.cells["FLOP"]
    assert (library.voltage, nand.leakage_nw, flop.leakage_nw) == pytest.approx((0.7, 0.2, 0.9))
    assert (nand.pins["B"].rise_pf, nand.pins["B"].fall_pf) == pytest.approx((0.0025, 0.002))
    (power,) = nand.pins["Y"].internal_power
    assert (power.related_pins, power.when.probability({"B": 0.25})) == (("A",), 0.25)
    assert power.rise.at(0.030, np.array([0.002, 0.005])) == pytest.approx([0.004, 0.007])
    assert (power.rise.at(0, 0.001), power.fall.at(0.1, 1)) == pytest.approx((0, 0.007))
    assert (flop.storage, flop.state.clear) == ("ff", parse_function("RN'"))


def test_the_smallest_buffer_has_an_input_and_may_be_used():
    unfit = (
        gate("TIEHI", 1, "1"),
        gate("OLD", 1, "A", "dont_use : true;"),
        gate("probe", 1, "A"),
    )
    library = read_library([write("a.lib", *unfit, gate("BIG", 9, "A"), gate("BUF", 3, "(A)"))])
    assert library.buffer_name == "BUF"


def test_special_cells_and_those_that_the_user_names_are_left_out():
    path = write("a.lib", TEMPLATE, NAND, gate("lpflow_nand", 1, "!(A B)"), gate("N", 3, "!A+!B"))
    usual = resolve({"device": {"liberty": str(path)}}).device
    fewer = resolve({"device": {"liberty": str(path), "leave_out": ["N"]}}).device
    assert (usual.gate_area, fewer.gate_area, usual.is_ready) == (3, 4, False)
    assert usual.family != fewer.family
    Path("joined.lib").write_text(joined(fewer.files, fewer.left_out))
    assert list(read_library([Path("joined.lib")]).cells) == ["NAND"]
    with pytest.raises(InputError, match=r"no cell of .* matches 'XOR\*'"):
        resolve({"device": {"liberty": str(path), "leave_out": "XOR*"}})


def test_several_gzipped_files_are_joined_and_each_keeps_its_templates():
    other = TEMPLATE.replace('"1, 3"', '"10, 30"'), NAND.replace("NAND", "WIDE"), FLOP
    paths = [write("a.lib.gz", TEMPLATE, NAND), write("b.lib.gz", *other)]
    device = resolve({"device": {"liberty": [*map(str, paths)]}}).device
    Path("joined.lib").write_text(text := joined(device.files, ()))
    assert 'clear : "!RN";' in text  # Yosys 0.23 stops without the quotes.
    for library in device.library(), read_library([Path("joined.lib")]):
        tables = (library.cells[name].pins["Y"].internal_power[0].rise for name in ("NAND", "WIDE"))
        assert [table.loads_pf[0] for table in tables] == pytest.approx([0.001, 0.01])


def test_only_a_plain_file_with_quoted_expressions_goes_to_the_tools_as_it_is():
    plain, packed = (read_library([write(name, TEMPLATE, NAND)]) for name in ("a.lib", "a.lib.gz"))
    bare = read_library([write("b.lib", FLOP)])
    assert (plain.is_ready, packed.is_ready, bare.is_ready) == (True, False, False)
    assert plain.family == packed.family


def test_a_file_from_another_system_gives_the_same_cells():
    path = write("a.lib", "/* in µm² */", TEMPLATE, NAND)
    clean = repr(read_library([path]).cells)
    for encoding in "utf-8-sig", "latin-1":
        Path(encoding).write_text(path.read_text("utf-8"), encoding, newline="\r\n")
        assert repr(read_library([Path(encoding)]).cells) == clean


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda data: b"", "has no `library"),
        (lambda data: data[:300], "is damaged: Syntax error .* line"),
        (lambda data: gzip.compress(data)[:100], "ended before"),
        (lambda data: data.replace(b"area : 4", b"area : big"), "is damaged: .*'big'"),
        (lambda data: data.replace(b"!(A B)", b"!(A B"), "closing parenthesis"),
        (lambda data: data, "both have a cell NAND"),
        (lambda data: data.replace(b"0.7", b"0.9"), "differ in their nom_voltage"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_by_name(change, said):
    good, bad = write("good.lib", TEMPLATE, NAND), Path("bad.lib")
    bad.write_bytes(change(good.read_bytes()))
    with pytest.raises(InputError, match=f"bad.lib.*{said}"):
        read_library([good, bad] if said.startswith(("both", "differ")) else [bad])


def test_sg13g2_is_looked_for_below_pdk_root(monkeypatch):
    monkeypatch.setenv("PDK_ROOT", "/no/pdks")
    with pytest.raises(ToolError, match=r"/no/pdks/ihp-sg13g2/libs\.ref/.*Set PDK_ROOT"):
        resolve({"device": "sg13g2"}).device.library()
