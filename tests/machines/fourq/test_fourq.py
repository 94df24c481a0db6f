import json
from importlib.resources import files

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.reproductions.comparison import reproduce
from tests.machines.fourq.support import CASES, ORDER, P, inputs_of, numbers
from tests.support import ROOT, sets

METHODS = ("endomorphisms", "ladder")


def run(inputs=None, **keys):
    result = isosim.run(machine="fourq", inputs=inputs, **keys)
    assert result.verified
    return result


def outside_the_subgroup(case):
    """The case's point plus (0, −1), which has order 2."""
    return {name: [hex(P - part) for part in numbers(case[name])] for name in "xy"}


@pytest.mark.parametrize(
    ("keys", "outputs"),
    [
        ({}, ("sub_scalars", "result_x", "result_y")),
        ({"preset": "optimized"}, ("sub_scalars", "result_x", "result_y")),
        ({"scheduler": "greedy"}, ("sub_scalars", "result_x", "result_y")),
        ({"method": "ladder"}, ("result_y",)),
        ({"method": "ladder", "ladder_bits": 256}, ("result_y",)),
    ],
)
def test_every_vector_passes_in_the_same_cycles(keys, outputs):
    results = [run(inputs_of(case), **keys) for case in CASES]
    for case, result in zip(CASES, results, strict=True):
        assert result.outputs == {name: case[name] for name in outputs}
    assert len({result.cycles for result in results}) == 1


@pytest.mark.parametrize("method", METHODS)
def test_cofactor_clearing_removes_a_point_of_small_order(method):
    case = CASES[0]
    scalar = int(case["scalar"], 16) * pow(392, -1, ORDER) % ORDER
    result = run(
        {"scalar": scalar, **outside_the_subgroup(case)}, method=method, clear_cofactor=True
    )
    assert result.outputs["result_y"] == case["result_y"]
    assert result.outputs.get("result_x", case["result_x"]) == case["result_x"]


@pytest.mark.parametrize(
    "keys", [{}, {"method": "ladder"}, {"method": "ladder", "ladder_bits": 256}]
)
def test_scalars_at_the_ends_of_the_group(keys):
    case, one = CASES[0], ["0x1", "0x0"]
    for scalar, y in (0, one), (ORDER, one), (1, case["y"]), (ORDER - 1, case["y"]):
        assert run(inputs_of(case) | {"scalar": scalar}, **keys).outputs["result_y"] == y


@pytest.mark.parametrize("method", METHODS)
def test_the_engines_agree_on_every_write_and_its_cycle(method):
    design = resolve({"machine": "fourq", "method": method, "clear_cofactor": True})
    workload, build = design.workload.workload(), design.build()
    inputs = draw_inputs(workload, None, 3)
    native, simpy = (execute(workload, build, inputs, e, trace=True) for e in ("native", "simpy"))
    assert simpy.verified
    assert native.host.transactions == simpy.host.transactions
    assert sum(len(one.run.writes) for one in native.host.transactions) > 5000


@pytest.mark.parametrize("method", METHODS)
def test_the_optimized_preset_is_faster_in_the_same_area(method):
    paper, optimized = (run(preset=one, method=method) for one in ("jarvinen2016", "optimized"))
    assert optimized.cycles < paper.cycles
    assert optimized.area == paper.area


def test_cores_multiply_the_throughput_until_the_device_is_full():
    one, many, too_many = (run(cores=cores) for cores in (1, 13, 14))
    per_mhz = [r.system["operations_per_second"] / r.clock_mhz for r in (one, many)]
    assert per_mhz[1] == pytest.approx(13 * per_mhz[0], rel=1e-4)
    assert many.system["latency_cycles"] == one.system["latency_cycles"] == one.cycles + 20
    assert (many.fits, too_many.fits) == (True, False)
    assert "slices" in many.extrapolated
    assert not one.extrapolated


@pytest.mark.parametrize(
    ("keys", "inputs", "message"),
    [
        ({"workload": "sidh"}, {}, "use workload: fourq"),
        ({"workload": "sike", "prime": "p434"}, {}, "use workload: fourq"),
        ({"machine": "systolic", "workload": "fourq"}, {}, "use machine: fourq"),
        ({"prime": "p434"}, {}, "prime: not a key of machine fourq"),
        ({"cores": 0}, {}, "from 1 to 256"),
        ({"ladder_bits": 250}, {}, "246 or 256"),
        ({}, {"scalar": 2**256}, "from 0 to 2^256 − 1"),
        ({}, {"x": CASES[0]["x"]}, "give both"),
        ({}, {"x": CASES[0]["x"], "y": CASES[1]["y"]}, "not on FourQ"),
        ({}, {"x": [0, 0], "y": [1, 0]}, "order divides 392"),
        ({}, outside_the_subgroup(CASES[0]), "clear_cofactor: true"),
    ],
)
def test_bad_input_says_what_to_do(cli, keys, inputs, message):
    given = [word for name, v in inputs.items() for word in ("--input", f"{name}={json.dumps(v)}")]
    result = cli("run", *sets(**{"machine": "fourq"} | keys), *given)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_export_holds_a_listing_of_every_word(cli, tmp_path):
    assert cli("export", *sets(machine="fourq"), "--out", "core", "--image-only").exit_code == 0
    text = (tmp_path / "core/listing.txt").read_text("utf-8")
    assert text.count(" cycle ") == len(resolve({"machine": "fourq"}).build().image.program)
    assert "double_and_add, 64 times, key digits from 63 down" in text
    assert "multiply low by high" in text


def test_the_shipped_calibration_is_what_a_refit_gives(cli, tmp_path):
    assert cli("calibrate", "--machine", "fourq", "--out", "fit.json").exit_code == 0
    shipped = files("isosim.machines.fourq") / "calibration.json"
    assert json.loads((tmp_path / "fit.json").read_bytes()) == json.loads(shipped.read_bytes())


@pytest.mark.slow
def test_the_example_sweeps_cores_for_throughput(cli, tmp_path):
    swept = cli("sweep", ROOT / "configs/fourq-cores.yaml", "--out", "out", "--jobs", 1)
    assert swept.exit_code == 0
    assert (tmp_path / "out/results.csv").read_text("utf-8").count(",ok,") == 20


@pytest.fixture(scope="module")
def paper():
    return reproduce("jarvinen2016")


def test_the_rows_for_gf_p_are_exact(paper):
    assert [cell.error for cell in paper.cells if cell.kind == "GF(p)"] == [0] * 9


def test_totals_and_throughputs_are_within_a_tenth(paper):
    cells = [cell for cell in paper.cells if cell.kind in ("protocol", "throughput")]
    assert {29739, 58967, 64730} <= {cell.published for cell in cells}
    assert all(abs(cell.error) <= 0.1 for cell in cells)


def test_the_scalar_units_cycles_are_not_called_simulated(paper):
    (cell,) = (cell for cell in paper.cells if cell.row == "Scalar unit")
    assert (cell.basis, cell.fitted) == ("rule", True)


def test_the_scalar_unit_saturates_at_15_cores(paper):
    assert [cell.ours for cell in paper.cells if cell.column == "cores"] == [15]


def test_dsp_blocks_and_block_rams_are_exact(paper):
    assert [cell.error for cell in paper.cells if cell.column in ("dsps", "brams")] == [0] * 6


def test_the_notes_name_the_routine_that_gains_most(paper):
    routines = (cell for cell in paper.cells if cell.kind == "routine")
    best = max(routines, key=lambda cell: cell.published - cell.ours)
    assert paper.notes[0].startswith(f"{best.row} gains {best.published - best.ours:,} cycles")
