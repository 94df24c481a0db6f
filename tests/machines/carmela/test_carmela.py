"""Carmela as a user meets it."""

import json
import re
from importlib.resources import files

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.calibration.calibrating import calibrate
from isosim.experiments.evaluation.calibration_files import calibration_text
from isosim.experiments.reproductions.comparison import reproduce
from isosim.experiments.reproductions.massolino2020.batches import table3
from isosim.machines.carmela.model.machine import CONTROL_CYCLES
from tests.support import ROOT, TOY128, long, sets, sidh_cases, slow

WIDTHS = 64, 128, 256
LARGEST = {"e2": 990, "f": 131375}


def carmela(**keys):
    return isosim.run(machine="carmela", **keys)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("toy21", {}),
        ("toy128", {"mac_bits": 64}),
        ("toy128", {"preset": "koziel2018"}),
        ("toy128", {"preset": "optimized", "mac_bits": 128}),
        ("toy128", {"formulas": "shallow", "strategy": "machine-aware", "parallel_evaluations": 3}),
        slow("p503", {"mac_bits": 128}),
    ],
)
def test_the_sidh_vectors_pass_in_the_same_cycles(name, keys):
    cycles = set()
    for prime, inputs, outputs in sidh_cases(name):
        result = carmela(workload="sidh", prime=prime, inputs=inputs, **keys)
        assert result.outputs == outputs
        cycles.add(result.cycles)
    assert len(cycles) == 1


def test_a_tampered_ciphertext_is_rejected_in_the_same_cycles():
    honest = carmela(prime="p434")
    ciphertext = honest.outputs["ct"]
    changed = f"{int(ciphertext[:2], 16) ^ 1:02x}{ciphertext[2:]}"
    tampered = carmela(prime="p434", inputs={"sk": honest.outputs["sk"], "ct": changed})
    assert tampered.verified
    assert tampered.outputs["ss"] != honest.outputs["ss"]
    assert tampered.phases == honest.phases


def test_a_prime_of_1008_bits_runs():
    assert carmela(workload="chain", prime=LARGEST, chain_length=9).verified


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"workload": "sidh", "prime": "p1019"}, "up to 1,008 bits, and this one has 1,019"),
        ({"mac_bits": 32}, "64 or 128 or 256"),
        ({"call_cycles": 5}, "call_cycles: expected an integer from 6 to 255"),
        ({"multipliers": 8}, "not a key of machine carmela"),
        ({"strategy": "isogeny", "queue_depth": 300}, "MAC RAM has 253"),
        ({"strategy": "balanced", "queue_depth": 2}, "queue_depth"),
    ],
)
def test_what_cannot_be_built_is_refused(cli, keys, message):
    done = cli("run", *sets(machine="carmela", **keys))
    assert done.exit_code == 2
    assert message in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("mac_bits", "keys"),
    [
        (128, {"workload": "sidh", "prime": TOY128}),
        (256, {"workload": "chain", "prime": "sqisign248"}),
        *(
            (bits, {"workload": "ecc", "curve": one})
            for bits in WIDTHS
            for one in ("P-224", "P-521")
        ),
        *(
            long(bits, {"prime": prime})
            for bits, prime in ((64, "p434"), (128, "p503"), (256, "p610"), (256, "p751"))
        ),
    ],
)
def test_optimized_beats_the_papers_preset_in_every_phase(mac_bits, keys):
    paper, best = (
        carmela(mac_bits=mac_bits, **keys, **more) for more in ({}, {"preset": "optimized"})
    )
    assert best.verified
    assert best.outputs == paper.outputs
    assert all(best.phases[phase] < cycles for phase, cycles in paper.phases.items())


def test_the_logic_is_the_same_for_every_prime_and_workload():
    first, second = carmela(prime="p434"), carmela(workload="ecc", curve="P-521")
    assert (first.area[:4], first.clock_mhz) == (second.area[:4], second.clock_mhz)


def test_only_the_64_bit_mac_is_extrapolated():
    flagged = [carmela(workload="ecc", mac_bits=bits).extrapolated for bits in WIDTHS]
    assert {"slices", "clock_mhz", "time_ms"} <= set(flagged[0])
    assert flagged[1:] == [[], []]


def test_the_shipped_calibration_is_what_the_command_fits():
    shipped = (files("isosim.machines.carmela") / "calibration.json").read_text("utf-8")
    assert json.loads(calibration_text(calibrate(machine="carmela"))) == json.loads(shipped)


def test_the_listing_shows_batches_pointers_and_calls():
    text = resolve({"machine": "carmela", "workload": "ecc"}).build().listing()
    for line in "select", "multiply 0: t", "7: idle", "*pointer]", "call     +", "x = x mod p":
        assert line in text


def test_table_3_comes_out_exactly():
    cells = list(table3())
    assert len(cells) == 160
    assert [cell for cell in cells if cell.ours != cell.published] == []


def test_a_cell_that_a_formula_gives_is_not_called_simulated():
    assert {cell.basis for cell in table3()} == {"rule"}


@pytest.mark.slow
def test_calibrate_refits_the_control_overheads(cli):
    printed = json.loads(cli("calibrate", "--machine", "carmela", "--json").stdout)
    shipped = {f"{name}_cycles": cycles for name, cycles in CONTROL_CYCLES._asdict().items()}
    assert printed["overheads"] == {"carmela": shipped}
    assert printed["keys"] == printed["overheads"]


@pytest.mark.parametrize(
    "keys", [{"workload": "ecc", "curve": "P-224"}, {"workload": "sike", "prime": "p434"}]
)
def test_the_note_gives_the_share_of_cycles_that_doubled_overheads_add(keys):
    result = carmela(**keys)
    slower = carmela(**keys, issue_cycles=4, call_cycles=26, select_cycles=32)
    assert result.notes[0].startswith(f"{slower.cycles / result.cycles - 1:.1%} of ")
    assert "fitted" in result.notes[0]
    assert "fitted" not in slower.notes[0]


def test_the_overheads_at_their_defaults_are_no_part_of_a_designs_id():
    named = resolve({"machine": "carmela", "issue_cycles": 2, "call_cycles": 13})
    assert not [name for name in named.as_dict() if name.endswith("_cycles")]
    assert named.id != resolve({"machine": "carmela", "issue_cycles": 0}).id


@pytest.fixture(scope="module")
def paper():
    return reproduce("massolino2020")


MISSES = pytest.mark.xfail(
    raises=AssertionError, reason="it is 15.1% faster than published; see docs/machines/carmela.md"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    "is_largest", [False, pytest.param(True, marks=MISSES)], ids=["others", "P-521 on Carmela128"]
)
def test_table_7_is_within_15_percent(paper, is_largest):
    cells = [
        cell
        for cell in paper.cells
        if cell.table == "Table 7"
        and ((cell.row, cell.column) == ("Carmela128 on Virtex-7", "P-521, ms")) == is_largest
    ]
    assert max(abs(cell.error) for cell in cells) <= 0.15


@pytest.mark.slow
def test_the_reproduction_stays_within_its_stated_errors_and_names_the_routine_that_gains(paper):
    totals = {
        table: [
            cell.error for cell in paper.cells if (cell.table, cell.kind) == (table, "protocol")
        ]
        for table in ("Table 4", "Table 7")
    }
    assert list(map(len, totals.values())) == [24, 8]
    assert max(map(abs, totals["Table 4"])) <= 0.08
    manual = (ROOT / "docs/machines/carmela.md").read_text("utf-8")
    stated = re.search(r"Table 7.*?−([\d.]+)%", manual)
    assert round(100 * max(map(abs, totals["Table 7"])), 1) <= float(stated[1])
    worst = max(
        (cell for cell in paper.cells if cell.table == "Table 7"), key=lambda c: abs(c.error)
    )
    assert f"{worst.column.removesuffix(', ms')} on {worst.row} ours takes" in paper.notes[-1]
