"""The keys of the folding multiplier: what they refuse, and what a result says of them."""

import re

import pytest

import isosim
from isosim.design.point import resolve

SMALL = {"workload": "chain", "prime": {"e2": 8, "e3": 6, "f": 7}, "multiplier": "folding"}
X25519 = {"workload": "x25519", "multiplier": "folding"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"word": "fp2", "multiplier": "pipelined"}, "or set `multiplier: folding`"),
        ({"pipelines": 2}, "pipelines: a second one serves the imaginary half"),
        ({"word": "fp2", "sums_of_products": True}, "set `pipelines: 2`"),
        ({"word": "fp2", "guard_bits": 1}, "guard_bits: `word: fp2` needs at least 2"),
        ({"word": "fp2", "registers": 257}, "registers: must be even"),
        ({"word": "fp2", "register_banks": 2}, "register_banks: words of GF(p²) have no banks"),
        ({"guard_bits": 1, "adders": 3}, "adders: at most 2 with guard bits"),
        ({"multiplier_interval": 64}, "multiplier_interval: a whole product takes only"),
    ],
)
def test_a_core_that_cannot_be_built_is_refused_with_its_key(keys, message):
    with pytest.raises(isosim.InfeasibleError, match=re.escape(message)):
        isosim.run(**SMALL | keys)


@pytest.mark.parametrize("keys", [{}, {"word": "fp2"}, {"word": "fp2", "pipelines": 2}])
def test_every_interval_is_built_or_refused(keys):
    built, refusing_keys = 0, set()
    for interval in range(1, 65):
        design = resolve(SMALL | keys | {"multiplier_interval": interval})
        try:
            built += bool(design.machine.machine(design.workload.workload()))
        except isosim.InfeasibleError as error:
            refusing_keys.add(error.key)
    assert built >= 16
    assert refusing_keys <= {"multiplier_interval"}


@pytest.mark.parametrize(
    "keys", [{"word": "fp2"}, {"sums_of_products": True}, {"hash_unit": "serial"}]
)
def test_a_key_that_buys_the_workload_nothing_is_named(keys):
    (key,) = keys
    assert any(note.startswith(f"{key}:") for note in isosim.run(**X25519 | keys).notes)


@pytest.mark.parametrize("keys", [{"word": "fp2"}, {"sums_of_products": True}])
def test_a_key_that_the_workload_uses_is_not(keys):
    assert not any("gains by it" in note for note in isosim.run(**SMALL | keys).notes)


def test_gains_names_the_row_that_cannot_be_built():
    with pytest.raises(isosim.InfeasibleError, match=r"rom_limit_kbit: .*in the row `koziel2018`"):
        isosim.gains(**SMALL, rom_limit_kbit=1)
