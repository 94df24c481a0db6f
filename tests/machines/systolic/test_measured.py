"""The models against what the tools measured of our own Verilog, with each prime left out."""

import statistics
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.calibration.samples import observe
from isosim.experiments.calibration.sources import shipped
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.experiments.results.implementations import read_implementations
from isosim.models.technologies.calibration import Estimate
from isosim.models.technologies.fitting import Fitter, Sample, relative_errors
from scripts.renew_digests import PICKS
from tests.support import ROOT

pytestmark = pytest.mark.slow


class Core(NamedTuple):
    keys: dict
    cycles: float
    sample: Sample
    estimate: Estimate

    @property
    def problem(self):
        return self.sample.group, self.keys["workload"]

    @property
    def routed_luts_time(self):
        return self.sample.measured["luts"] * self.cycles / self.sample.measured["clock_mhz"]

    @property
    def estimated_luts_time(self):
        return self.estimate.area.luts * self.cycles / self.estimate.clock_mhz


def rows_of(device):
    systolic = (row for row in shipped() if row.keys.get("machine", "systolic") == "systolic")
    return [row for row in systolic if row.keys["device"] == device]


def left_out(rows, samples):
    estimates = {id(sample): estimate for sample, estimate in Fitter({}).held_out(samples)}
    return [
        Core(row.keys, row.figures["cycles"], sample, estimates[id(sample)])
        for row, sample in zip(rows, samples, strict=True)
    ]


def cores_on(device):
    rows = rows_of(device)
    return left_out(rows, [found.sample for found in observe(rows)])


def errors(cores, figure):
    return [abs(relative_errors(core.sample, core.estimate)[figure]) for core in cores]


def rightly_ordered(pairs):
    """The share of them, among the pairs whose routed LUTs × time differ by over 15%."""
    ordered = (sorted(pair, key=lambda core: core.routed_luts_time) for pair in pairs)
    return statistics.mean(
        better.estimated_luts_time < worse.estimated_luts_time
        for better, worse in ordered
        if worse.routed_luts_time > 1.15 * better.routed_luts_time
    )


@pytest.fixture(scope="module")
def routed():
    return cores_on("lfe5u-85f")


def test_the_ecp5_estimates_match_the_routed_cores(routed):
    assert len(routed) >= 24
    assert statistics.median(errors(routed, "clock_mhz")) <= 0.06
    # The aim is 15% for every core. docs/technologies.md names the one that misses it.
    assert sum(error > 0.15 for error in errors(routed, "clock_mhz")) <= 1
    assert max(errors(routed, "clock_mhz")) <= 0.20
    assert max(errors(routed, "luts")) <= 0.10
    assert max(errors(routed, "dsps")) == max(errors(routed, "brams")) == 0

    pairs = list(combinations(routed, 2))
    assert rightly_ordered(pairs) >= 0.95
    # Cores of different problems are far apart, and so easy to order.
    assert rightly_ordered(pair for pair in pairs if pair[0].problem == pair[1].problem) >= 0.95


def test_a_prime_that_is_left_out_has_no_say_in_its_own_estimates(routed):
    """With one prime's clocks planted a third too low, its estimates stay and its errors show."""
    prime = routed[0].sample.group

    def planted(sample):
        slowed = {**sample.measured, "clock_mhz": sample.measured["clock_mhz"] * 2 / 3}
        return sample._replace(measured=slowed) if sample.group == prime else sample

    again = left_out(rows_of("lfe5u-85f"), [planted(core.sample) for core in routed])
    before, after = ([c for c in cores if c.sample.group == prime] for cores in (routed, again))
    assert [core.estimate for core in before] == [core.estimate for core in after]
    assert min(errors(after, "clock_mhz")) > 0.15


@pytest.mark.parametrize("pick", read_implementations(PICKS), ids=lambda row: row.label)
def test_a_pick_of_explore_that_is_in_no_fit_routes_near_its_estimate(pick, request):
    assert resolve(pick.keys).id not in {resolve(row.keys).id for row in rows_of("lfe5u-85f")}
    estimate = isosim.run(**pick.keys)
    assert pick.figures["luts"] == pytest.approx(estimate.area.luts, rel=0.10)
    if pick.label == "chain 107 bits":
        reason = "its clock misses the target; see docs/explore.md"
        request.applymarker(pytest.mark.xfail(raises=AssertionError, reason=reason))
    assert pick.figures["clock_mhz"] == pytest.approx(estimate.clock_mhz, rel=0.10)


def test_the_estimates_in_cells_match_the_synthesised_cores():
    cores = cores_on("osu018")
    assert len(cores) >= 12
    assert max(errors(cores, "kge")) <= 0.10
    assert max(errors(cores, "clock_mhz")) <= 0.15
    assert max(errors(cores, "memory_bits")) == 0


def test_the_blocks_of_ultrascale_are_those_that_yosys_counts():
    cores = cores_on("xczu9eg")
    assert len(cores) >= 10
    assert max(errors(cores, "dsps")) == 0


def test_a_core_on_the_shipped_configs_front_has_a_third_of_the_papers_routed_luts_time(
    routed, tmp_path
):
    config = ROOT / "configs/best-ecp5.yaml"
    swept = isosim.sweep(config, tmp_path)
    by_id = {resolve(core.keys).id: core for core in routed}
    # The README and docs/technologies.md name this core.
    (best,) = (row for row in swept.front() if row["id"] == "d32cf21dccff")
    papers = [row for row in swept.rows if row["design"]["multiplier"] == "systolic"]

    assert [row["design"]["multipliers"] for row in papers if row["status"] == "ok"] == [2, 4]
    assert not isosim.run(config, multipliers=6).fits
    for row in (best, *papers):
        assert by_id[row["id"]].cycles == row["cycles"]
    least = min(by_id[row["id"]].routed_luts_time for row in papers)
    assert by_id[best["id"]].routed_luts_time <= least / 3


@pytest.mark.parametrize("machine", ["carmela", "fourq"])
def test_the_systolic_cores_prices_hold_for_another_machine(machine):
    rows = [row for row in shipped() if row.keys.get("machine") == machine]
    ((sample, _, _),) = observe(row for row in rows if row.keys["device"] == "sg13g2")
    built_in = load_calibration(None)
    models = {name: fits for name, fits in built_in.models.items() if machine not in name}
    estimate = replace(built_in, models=models).estimate(sample.structure, sample.family)
    missed = relative_errors(sample, estimate)
    assert abs(missed["energy_uj"]) <= 0.12
    assert abs(missed["total_kge"]) <= 0.10


def test_the_energy_and_the_area_in_sg13g2_match_the_measured_cores():
    cores = cores_on("sg13g2")
    assert len(cores) >= 16
    assert statistics.median(errors(cores, "energy_uj")) <= 0.05
    assert max(errors(cores, "energy_uj")) <= 0.12
    assert max(errors(cores, "total_kge")) <= 0.10
