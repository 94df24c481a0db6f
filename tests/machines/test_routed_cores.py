"""Carmela's and FourQ's estimates on the ECP5, against routed cores that the fit has not seen."""

import pytest

import isosim
from isosim.experiments.calibration.samples import observe
from isosim.experiments.calibration.sources import shipped
from isosim.models.technologies.fitting import Fitter, relative_errors

LIMITS = {"luts": 0.10, "ffs": 0.05, "dsps": 0, "brams": 0.05, "clock_mhz": 0.15}


@pytest.mark.parametrize("machine", ["carmela", "fourq"])
def test_a_core_that_is_left_out_is_within_the_limits(machine):
    rows = [row for row in shipped() if row.keys.get("machine") == machine]
    rows = [row for row in rows if row.keys["device"] == "lfe5u-85f"]
    samples = [found.sample for found in observe(rows)]
    assert len({sample.group for sample in samples}) >= 3
    for sample, estimate in Fitter({}).held_out(samples):
        errors = relative_errors(sample, estimate)
        assert all(abs(errors[name]) <= limit for name, limit in LIMITS.items()), errors


def test_a_carmela_that_routes_to_16607_luts_does_not_fit_12000():
    device = {"family": "ecp5", "luts": 12000, "dsps": 72, "brams": 108}
    result = isosim.run(machine="carmela", prime="p434", mac_bits=128, device=device)
    assert (result.fits, [reason[:5] for reason in result.exceeded]) == (False, ["luts:"])
    assert result.area.luts == pytest.approx(16607, rel=result.errors["luts"])


@pytest.mark.parametrize(
    ("keys", "outside"),
    [
        ({"machine": "carmela", "workload": "x25519", "mac_bits": 64}, []),
        ({"machine": "carmela", "workload": "x25519", "mac_bits": 256}, ["mac_bits"]),
        ({"machine": "carmela", "workload": "ecc", "curve": "P-521", "mac_bits": 64}, ["prime"]),
        ({"machine": "fourq", "cores": 2}, []),
        ({"machine": "fourq", "cores": 8}, ["cores"]),
    ],
)
def test_only_cores_like_the_routed_ones_have_an_error(keys, outside):
    result = isosim.run(**keys, device="lfe5u-85f")
    assert None not in (result.area.luts, result.area.ffs, result.clock_mhz)
    assert result.outside_fit == outside
    assert ("luts" in result.errors) == (not outside)


def test_the_dsp_blocks_that_are_copied_from_carmelas_paper_claim_no_error():
    results = [isosim.run(machine="carmela", workload="ecc", mac_bits=bits) for bits in (128, 256)]
    assert [result.area.dsps for result in results] == [57, 162]
    assert not any("dsps" in result.errors for result in results)
