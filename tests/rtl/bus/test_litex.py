"""The manual's LiteX system verifies a signature, and its VexRiscv keeps up with the core."""

import hashlib
import sys

import pytest

import isosim
from isosim.rtl.flows.tools import call
from tests.support import ROOT

# It compiles in seconds, and so does its Verilog.
DESIGN = {"workload": "sqisign", "multiplier": "folding", "word": "fp2", "multiplier_interval": 4}
DESIGN |= {"registers": "auto", "adder_bits": 334, "adder_style": "fast", "device": "xc7a200t"}
MESSAGE = bytes((byte + byte // 256) % 256 for byte in range(4096))


@pytest.mark.slow
def test_a_vexriscv_verifies_a_signature_in_few_cycles_of_its_own(tmp_path):
    result = isosim.export({"design": DESIGN}, out=tmp_path / "core", bus="axi-lite").result
    call([sys.executable, str(ROOT / "docs/litex/system.py"), "core", "system"], tmp_path)
    lines = [line.split() for line in (tmp_path / "system/report.txt").read_text().splitlines()]
    reported = {name: int(number) for name, number in lines}
    assert (reported["valid"], reported["core_cycles"]) == (1, result.cycles)
    assert reported["host_cycles"] <= 40_000
    for piece in ("aligned", "unaligned"):
        assert reported[f"{piece}_host_cycles"] <= 5 * len(MESSAGE)
    digests = [int(number).to_bytes(4, "little") for name, number in lines if name == "digest"]
    assert digests == [hashlib.shake_256(MESSAGE).digest(4)] * 2
