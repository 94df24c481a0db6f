"""The word-serial core's estimates, against measured cores that the fit has not seen."""

import pytest

import isosim
from isosim.experiments.calibration.samples import observe
from isosim.experiments.calibration.sources import shipped
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.models.technologies.ecp5 import ECP5
from isosim.models.technologies.fitting import Fitter, relative_errors
from tests.machines.word_serial.support import FREE
from tests.support import TOY21

LIMITS = {
    "sg13g2": {"total_kge": 0.10, "kge": 0.15, "ffs": 0.06, "clock_mhz": 0.10, "energy_uj": 0.12},
    "lfe5u-85f": {"luts": 0.15, "ffs": 0.06, "dsps": 0, "brams": 0, "clock_mhz": 0.15},
}


@pytest.mark.slow
@pytest.mark.parametrize("device", LIMITS)
def test_a_core_that_is_left_out_is_within_the_limits(device):
    rows = [row for row in shipped() if row.keys.get("machine") == "word-serial"]
    samples = [found.sample for found in observe(r for r in rows if r.keys["device"] == device)]
    assert len({sample.group for sample in samples}) >= 4
    lent = load_calibration(None).lent_fits(samples[0].structure, samples[0].family)
    for sample, estimate in Fitter({}, lent).held_out(samples):
        errors = relative_errors(sample, estimate)
        assert all(abs(errors[name]) <= limit for name, limit in LIMITS[device].items()), errors


@pytest.mark.parametrize(("word_bits", "blocks"), [(18, 1), (19, 2), (36, 4), (37, 6), (54, 9)])
def test_a_piece_of_one_bit_takes_no_multiplier_block(word_bits, blocks):
    """These are Yosys 0.23's counts for a product of `word_bits` + 1 bits by `word_bits`."""
    keys = {"workload": "chain", "prime": TOY21, "chain_length": 2, "device": "lfe5u-85f"}
    assert isosim.run(**FREE, **keys, word_bits=word_bits).components["multiplier"].dsps == blocks


@pytest.mark.parametrize(
    ("depth", "width", "blocks"), [(1296, 40, 4), (1100, 56, 6), (2500, 24, 4), (1600, 64, 8)]
)
def test_the_rows_of_a_deep_ram_share_blocks(depth, width, blocks):
    """These are Yosys 0.23's counts for `isosim_one_port_memory`."""
    assert ECP5.block_rams(depth, width) == blocks
