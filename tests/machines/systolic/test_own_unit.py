"""The unit of docs/own-unit.md runs on both engines and in Verilog."""

import importlib
import re

import isosim
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.rtl.flows.tools import make
from tests.front_ends import check_front_ends
from tests.support import ROOT, TOY21

MANUAL = (ROOT / "docs/own-unit.md").read_text("utf-8")
DESIGN = {"workload": "chain", "prime": TOY21, "chain_length": 3, "radix_bits": 8}


def test_the_example_saves_cycles_and_matches_its_verilog(tmp_path, monkeypatch):
    package = tmp_path / "butterfly"
    package.mkdir()
    (package / "__init__.py").touch()
    for name, language in ("unit.py", "python"), ("instance.sv.j2", "jinja"):
        (package / name).write_text(re.search(f"```{language}\n(.*?)```", MANUAL, re.S)[1], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    unit = importlib.import_module("butterfly.unit").Butterfly
    without = isosim.run(**DESIGN)
    monkeypatch.setattr(SystolicMachine, "further_units", lambda core: [unit(core.modulus)])
    result = isosim.export({"design": DESIGN}, out=tmp_path / "core").result
    assert result.cycles == isosim.run(**DESIGN, engine="simpy").cycles < without.cycles
    assert result.components["butterfly"].luts > 0
    assert "butterfly" in result.outside_fit
    check_front_ends(tmp_path / "core")
    assert "PASS" in make(tmp_path / "core", "icarus")
