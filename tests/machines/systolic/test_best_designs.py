"""The shipped sweeps' winners, against the published figures that they are to beat."""

import pytest

import isosim
from isosim.experiments.results.implementations import published
from tests.support import ROOT

pytestmark = pytest.mark.slow


def figures(source, problem):
    return [row.figures for row in published() if (row.source, row.problem) == (source, problem)]


def test_the_best_sidh_core_beats_table_8_in_both_products_of_area_and_time():
    keys = {"multiplier": "pipelined", "multiplier_interval": 15}
    ours = isosim.run(ROOT / "configs/best-sidh.yaml", **keys)
    assert (ours.verified, ours.fits) == (True, True)
    for name in ("slices", "dsps"):
        rows = figures("Koziel et al. 2018, Table 8", "SIDH p751")
        best = min(row[name] * row["time_ms"] for row in rows)
        assert best >= 1.7 * getattr(ours.area, name) * ours.time_ms


def test_the_fastest_sike_core_beats_tian_wu_and_wang_at_their_own_clock():
    ours = isosim.run(ROOT / "configs/fastest-sike.yaml", adders=2, inversion_unit=True)
    (theirs,) = figures("Tian et al. 2021", "SIKE p751")
    assert (ours.verified, ours.fits) == (True, True)
    assert ours.cycles / theirs["clock_mhz"] / 1000 < theirs["time_ms"]


def test_four_adders_and_forwarding_take_sike_below_530000_cycles():
    config = ROOT / "configs/fastest-sike.yaml"
    before = isosim.run(config, adders=2, inversion_unit=True)
    keys = {"adders": 4, "forwarding": True, "inversion_unit": True, "inverter_adders": 2}
    after = isosim.run(config, **keys)
    assert (before.cycles, after.verified, after.fits) == (665_034, True, True)
    assert (after.cycles <= 530_000, after.time_ms < before.time_ms) == (True, True)


def best(name, **keys):
    result = isosim.run(ROOT / f"configs/best/{name}.yaml", **keys)
    assert (result.verified, result.fits) == (True, True)
    return result


def test_the_fastest_sqisign_core_keeps_its_speed_in_300_kbit_of_rom():
    free, small = best("sqisign-artix7"), best("sqisign-artix7", rom_limit_kbit=300)
    assert free.cycles <= 160_000
    assert free.time_ms <= 0.9
    assert small.rom_bits <= 300_000
    assert small.cycles <= 1.05 * free.cycles


def test_the_fastest_sike_core_takes_at_most_380000_cycles():
    assert best("sike-virtex7").cycles <= 380_000


@pytest.mark.parametrize("name", ["sqisign-ecp5", "x25519-ecp5"])
def test_a_routed_core_is_verified_and_fits(name):
    assert best(name).clock_mhz
