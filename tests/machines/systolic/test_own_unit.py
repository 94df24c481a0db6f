"""Units of the user's own, from the example of docs/extending/unit.md on."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from dataclasses import replace

import pytest

import isosim
from isosim.design.point import resolve
from isosim.errors import ToolError
from isosim.experiments.config.loading import load_config
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.experiments.results.store import open_store
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends
from tests.machines.systolic.random_designs import FormKeys
from tests.support import ROOT, TOY21

PAGE = (ROOT / "docs/extending/unit.md").read_text("utf-8")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S)
FILES = {text.split()[1]: text for language, text in BLOCKS if language != "sh"}
(COMMANDS,) = (text.splitlines() for language, text in BLOCKS if language == "sh")
SMALL = {"workload": "chain", "prime": TOY21, "chain_length": 3, "radix_bits": 8}
FIGURES = {"luts": 100, "ffs": 90, "dsps": 1, "brams": 0, "clock_mhz": 50}


def described(computes=lambda a, b: (a + b, a - b), **fields):
    return isosim.UnitDescription(**{"name": "mine", "computes": computes, "latency": 2} | fields)


def example(folder, old="", new=""):
    """Writes the manual's files, with one change, and returns a quick config for them."""
    assert not old or sum(text.count(old) for text in FILES.values()) == 1
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new), "utf-8")
    return {"folder": str(folder), "design": SMALL | {"units": "butterfly:unit"}}


def shell(command, folder):
    done = subprocess.run(
        [sys.executable, "-P", "-m", *shlex.split(command), "--json"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_example_is_short_and_uses_the_public_api_alone():
    assert len((FILES["butterfly.py"] + FILES["butterfly.sv"]).splitlines()) <= 60
    assert not re.search(r"(from|import) isosim\.", FILES["butterfly.py"])


@pytest.mark.slow
def test_the_manuals_commands_pass_cosim_outside_the_package(tmp_path):
    example(tmp_path / "reader")
    *_, verdict = (shell(command, tmp_path / "reader") for command in COMMANDS)
    assert verdict["match"]
    without, with_it = isosim.load_sweep(tmp_path / "reader/compared").rows
    assert verdict["cycles"] == with_it["cycles"] < without["cycles"]
    check_front_ends(tmp_path / "reader/core")
    # The export needs neither the working folder nor the original Verilog.
    (tmp_path / "reader/butterfly.sv").unlink()
    assert shell("isosim cosim reader/core", tmp_path)["match"]
    (tmp_path / "reader/core").rename(tmp_path / "moved")
    assert shell("isosim cosim ../moved", tmp_path / "reader")["match"]


def test_the_example_saves_cycles_on_both_engines_and_in_verilog(tmp_path):
    config = example(tmp_path)
    result = isosim.export(config, out=tmp_path / "core").result
    assert result.cycles == isosim.run(config, engine="simpy").cycles < isosim.run(**SMALL).cycles
    assert result.components["own_butterfly"].luts == 5 * 22
    assert "units" in result.outside_fit
    assert not [note for note in result.notes if note.startswith("units")]
    assert "PASS" in make(tmp_path / "core", "icarus")
    assert "= own_butterfly_y" in (tmp_path / "core/listing.txt").read_text()
    assert isosim.run(tmp_path / "core/design.yaml").cycles == result.cycles


FAULTS = [
    ("latency=2", "latency=1", "wrong latency: it takes 2 cycles, and its figures say 1"),
    ("latency=2", "latency=3", "wrong latency: it takes 2 cycles, and its figures say 3"),
    (">= TwiceP", "> TwiceP", "wrong result: for a = 0x0*1, b = .* it gives x = .*, and not x = 0"),
    ("(a + b, a - b)", "(a + b, b - a)", "butterfly gives a wrong result"),
    ("if (busy_q) ", "", "it must hold it until the next one"),
    ("start_i && !rst_i", "start_i && !rst_i && !busy_q", "wrong interval"),
]


@pytest.mark.parametrize(("old", "new", "message"), FAULTS)
def test_a_fault_in_the_example_gets_its_name(tmp_path, old, new, message):
    isosim.export(example(tmp_path, old, new), out=tmp_path / "core")
    with pytest.raises(ToolError, match=message):
        make(tmp_path / "core", "icarus")


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new", "message"), [FAULTS[0], FAULTS[2]])
def test_a_late_or_wrong_unit_fails_cosim(tmp_path, old, new, message):
    isosim.export(example(tmp_path, old, new), out=tmp_path / "core")
    verdict = isosim.cosim(tmp_path / "core")
    assert not verdict.match
    assert re.search(message, verdict.difference)


TWO_MODULES = """
module fused #(parameter WIDTH = 8, parameter [WIDTH-1:0] MODULUS = 1, parameter R_BITS = 9,
    parameter FOLDS = 0) (
    input logic clk_i, rst_i, input logic [1:0] start_i,
    input logic [WIDTH-1:0] a_i, b_i, c_i, output logic [WIDTH-1:0] x_o);
  logic [2*WIDTH+R_BITS:0] total;
  always @(posedge clk_i) begin
    total = a_i * b_i;
    for (int round = 0; round < R_BITS; round++) total = (total + (total[0] ? MODULUS : 0)) >> 1;
    for (int fold = 0; fold < FOLDS; fold++) total = total - MODULUS * (total >> WIDTH - 1);
    if (start_i[0]) x_o <= (total + c_i) % (2 * MODULUS);
    if (start_i[1]) x_o <= (total + 2 * MODULUS - c_i) % (2 * MODULUS);
  end
endmodule
"""
FUSED = [lambda a, b, c: a * b + c, lambda a, b, c: a * b - c]


@pytest.mark.slow
def test_two_units_share_a_file_and_one_has_two_functions(tmp_path):
    (tmp_path / "both {{ x }}.sv").write_text(FILES["butterfly.sv"] + TWO_MODULES)
    file = str(tmp_path / "both {{ x }}.sv")
    fused = described(FUSED, name="stall", latency=1, verilog=file, module="fused")
    units = [fused, described(name="return", verilog=file, module="butterfly")]
    isosim.export({"design": SMALL | {"units": units}}, out=tmp_path / "core")
    listing = (tmp_path / "core/listing.txt").read_text()
    assert all(f"own {name}" in listing for name in ("stall 0", "stall 1", "return"))
    assert "PASS" in make(tmp_path / "core", "icarus")


@pytest.mark.slow
@pytest.mark.parametrize("guard_bits", [0, 3])
@pytest.mark.parametrize("prime_form", ["crandall", "general"])
def test_it_takes_residues_below_2p_beside_a_multiplier_that_folds(
    tmp_path, prime_form, guard_bits
):
    (tmp_path / "fused.sv").write_text(TWO_MODULES)
    unit = described(FUSED, latency=1, verilog=str(tmp_path / "fused.sv"), module="fused")
    keys = {"workload": FormKeys, "program": "formulas", "prime_form": prime_form, "prime_bits": 40}
    keys |= {"multiplier": "folding", "guard_bits": guard_bits, "units": unit, "formula_seed": 17}
    result = isosim.export({"design": keys}, out=tmp_path / "core").result
    assert result.cycles == isosim.run(**keys, engine="simpy").cycles
    assert "own mine" in (tmp_path / "core/listing.txt").read_text()
    top = (tmp_path / "core/rtl/isogeny_core.sv").read_text()
    assert (".R_BITS(0), .FOLDS(" in top) == (prime_form == "crandall")
    assert "PASS" in make(tmp_path / "core", "icarus")


def test_the_example_is_clean_in_every_tool_on_a_core_with_guard_bits(tmp_path):
    config = example(tmp_path)
    config["design"] = {"prime": TOY21, "multiplier": "folding", "units": "butterfly:unit"}
    isosim.export(config, out=tmp_path / "core", overrides={"guard_bits": 2})
    check_front_ends(tmp_path / "core")


def test_one_module_from_two_different_files_is_refused(tmp_path):
    units = []
    for name in ("one", "two"):
        (tmp_path / name).write_text(f"// {name}\n{FILES['butterfly.sv']}")
        units.append(described(name=name, verilog=str(tmp_path / name), module="butterfly"))
    with pytest.raises(isosim.InputError, match="two different files have a module butterfly"):
        isosim.export({"design": SMALL | {"units": units}}, out=tmp_path / "core")


@pytest.mark.parametrize("scheduler", ["greedy", "search"])
@pytest.mark.parametrize(
    "computes",
    [
        lambda a: a + a,
        lambda a, b: a * b,
        lambda a, b: a - b,
        lambda a, b: (a + b) * (a - b),
        lambda a, b: (a + b, (a + b) * (a + b)),
        lambda a, b: (a + b, a - b, (a + b) * (a - b), a * b),
        lambda a, b, c, d: a * b - c * d,
    ],
)
def test_any_expression_gives_the_right_outputs_on_both_engines(computes, scheduler):
    keys = SMALL | {"units": described(computes), "scheduler": scheduler, "search_steps": 200}
    native, simpy = (isosim.run(**keys, engine=engine) for engine in ("native", "simpy"))
    assert (native.verified, simpy.verified, native.cycles) == (True, True, simpy.cycles)


def test_words_of_two_registers_take_no_unit():
    with pytest.raises(isosim.InfeasibleError, match=r"units: yours take elements of GF\(p\)"):
        isosim.run(workload="x25519", multiplier="folding", word="fp2", units=described())


def test_a_unit_that_no_routine_uses_is_named_in_the_notes():
    idle = described(lambda a, b: a * a * a * b - b, name="idle", **FIGURES)
    notes = isosim.run(**SMALL, units=[idle, described(**FIGURES)]).notes
    assert [note for note in notes if note.startswith("units")] == [
        "units: no routine uses idle, so it only adds to the area."
    ]


@pytest.mark.parametrize("figure", FIGURES)
def test_a_figure_that_is_left_out_is_unknown_and_the_others_count(figure):
    whole = described(**FIGURES)
    known, result = (
        isosim.run(**SMALL, units=unit) for unit in (whole, replace(whole, **{figure: None}))
    )
    figures = [{**one.area.as_dict(), "clock_mhz": one.clock_mhz} for one in (known, result)]
    assert known.clock_mhz == 50
    assert {name: figures[1][name] for name in FIGURES} == {
        name: None if name == figure else figures[0][name] for name in FIGURES
    }
    assert f"units: mine does not give its {figure}, so the core's are unknown." in result.notes


def test_its_figures_say_nothing_of_another_technology():
    result = isosim.run(**SMALL, units=described(**FIGURES), device="lfe5u-85f")
    assert (result.area.luts, result.clock_mhz) == (None, None)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "x; $finish"}, "name: use up to 32 small letters"),
        ({"name": "mine\n"}, "name: use up to 32 small letters"),
        ({"computes": "a + b"}, "computes: expected a function"),
        ({"computes": lambda: 1}, "must take 1 to 4 operands, not 0"),
        ({"computes": lambda a, b, c, d, e: a}, "must take 1 to 4 operands, not 5"),
        ({"computes": lambda a, b: None}, "must return 1 to 4 results"),
        ({"computes": lambda a: 2 * a}, r"with a \+ a for 2a"),
        ({"computes": lambda a: a * 2}, r"with a \+ a for 2a .* and not 2"),
        ({"computes": lambda a: a.square()}, r"a \* a for a square"),
        ({"computes": lambda a, b: a if a == b else a * b}, "and no `if`"),
        ({"computes": lambda a, b: a + b if a else a * b}, "and no `if`"),
        ({"computes": lambda a: a}, "result 1 only repeats an operand"),
        ({"computes": lambda a, b: (a + b, a + b)}, "result 2 only repeats"),
        ({"computes": lambda x, y, z: (x * y + z, x * y)}, "result 2 lacks z"),
        ({"computes": [lambda a: a + a, lambda a, b: a + b]}, "as many operands"),
        ({"computes": []}, "from 1 to 4 functions"),
        ({"latency": 0}, "latency: expected an integer from 1"),
        ({"latency": None}, "latency: expected an integer from 1"),
        ({"interval": 4}, "interval: at most 3"),
        ({"luts": -1}, "luts: expected an integer from 0"),
        ({"clock_mhz": float("nan")}, "clock_mhz: expected a number"),
        ({"verilog": "mine.sv"}, "verilog: give `module` beside it"),
    ],
)
def test_a_bad_description_is_refused_with_its_cause(fields, message):
    with pytest.raises(isosim.InputError, match=f"^--set: units: .*{message}"):
        isosim.run(**SMALL, units=lambda modulus, montgomery_bits: described(**fields))


@pytest.mark.parametrize(
    ("units", "message"),
    [
        (3, "expected a plug-in such as"),
        ({"latency": 3}, "expected a plug-in such as"),
        ([described(name=f"u{at}") for at in range(5)], "a list of up to 4"),
        (["none", described()], "to compare cores, put it under sweep"),
        ("butterfly", "name yours as module:object"),
        (lambda modulus: described(), r"a function of \(modulus, montgomery_bits\)"),
        (lambda a, b: (a + b, a - b), "returned a tuple, not a UnitDescription"),
        ([described(), described(latency=3)], "two are named mine"),
    ],
)
def test_a_bad_value_of_the_key_is_refused(units, message):
    with pytest.raises(isosim.InputError, match=f"^--set: units: .*{message}"):
        isosim.run(**SMALL, units=units)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"butterfly.sv"', '"missing.sv"', "units: cannot read .*missing.sv"),
        ('module="butterfly"', 'module="other"', "has no module other, but butterfly"),
        ('module="butterfly"', 'module="x [exit]"', "use up to 100 letters"),
        ('verilog="butterfly.sv",\n        module="butterfly",', "", "has no Verilog"),
    ],
)
def test_a_bad_file_or_module_stops_the_export(tmp_path, old, new, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.export(example(tmp_path, old, new), out=tmp_path / "core")
    assert not (tmp_path / "core").exists()


def test_no_unit_changes_no_id_and_a_list_of_one_is_that_one():
    ids = {resolve({"units": none}).id for none in ("none", "None", [], None)}
    assert ids == {resolve({}).id}
    unit = described()
    assert resolve({"units": unit}).id == resolve({"units": [unit]}).id not in ids


def test_a_sweep_takes_names_objects_and_lists_and_its_manifest_runs_again(tmp_path):
    config = example(tmp_path)
    square = described(lambda a: a * a, **FIGURES)
    config["sweep"] = {"units": ["none", "butterfly:unit", [square, "butterfly:unit"]]}
    swept = isosim.sweep(config, tmp_path / "out", jobs=2)
    assert [row["status"] for row in swept.rows] == ["ok"] * 3
    both = swept.rows[2]["design"]["units"]
    with (tmp_path / "out/results.csv").open(encoding="utf-8-sig") as file:
        assert [row["units"] for row in csv.DictReader(file)][1:] == [both[1], json.dumps(both)]
    again = isosim.sweep(tmp_path / "out/manifest.yaml", tmp_path / "again", jobs=1)
    assert [row["id"] for row in again.rows] == [row["id"] for row in swept.rows]
    parcel = load_config(config).design_at(2).pack()
    assert (len(parcel.objects), parcel.open().id) == (1, swept.rows[2]["id"])


@pytest.mark.parametrize("file", ["butterfly.sv", "butterfly.py"])
def test_an_edit_makes_a_sweep_simulate_again_and_drop_its_measurement(tmp_path, file):
    config, out, messages = example(tmp_path), tmp_path / "out", []

    def is_measured():
        return "measured" in isosim.sweep(config, out, jobs=1, notify=messages.append).rows[0]

    assert not is_measured()
    with open_store(out, write=True) as store:
        (key,) = store.keys_by_id().values()
        store.put_measurement(key, KeptMeasurement(1, "", "synthesised", "a tool", {"luts": 7}))
    assert is_measured()
    (tmp_path / file).write_text(FILES[file] + "\n\n")
    assert not is_measured()
    counts = [message.split()[1] for message in messages if message.startswith("Simulated")]
    assert counts == ["1", "0", "1"]
