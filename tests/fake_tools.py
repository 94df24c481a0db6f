"""Stand-ins for Yosys and nextpnr, which give each design the figures that a test chooses."""

import json
import os
import sys
from pathlib import Path

from isosim.design.point import resolve
from isosim.experiments.evaluation.calibration_files import calibration_text
from isosim.experiments.exports import campaign
from isosim.experiments.exports.cosimulating import Cosimulation
from isosim.models.technologies.calibration import VERSION, Calibration, Fit
from tests.support import TOY21

TINY = {"prime": TOY21, "workload": "chain", "radix_bits": 8, "device": "lfe5u-85f"}

_START = """\
#!{python} -IS
import json, os, sys, time
from pathlib import Path

HERE = Path(__file__).parent
if "--version" in sys.argv:
    sys.exit(print("(Version nextpnr-0.0)"))
multipliers = json.loads(Path("isosim-export.json").read_bytes())["design"]["multipliers"]
plan = json.loads((HERE / "plan.json").read_bytes()).get(str(multipliers), {{}})
luts = plan.get("luts", 500 * multipliers)
"""
_YOSYS = """
cells = {"num_cells_by_type": {"LUT4": luts}}
Path("build/cells.json").write_text(json.dumps({"design": cells, "creator": "Yosys 0.0"}))
Path("build/netlist.json").write_text("{}")
Path("build/yosys.log").write_text("Latch inferred for signal q" if plan.get("latch") else "")
"""
_NEXTPNR = """
option = dict(zip(sys.argv, sys.argv[1:]))
if plan.get("hang"):
    os.fork()  # As a tool that has started another.
    (HERE / f"{os.getpid()}.pid").touch()
    time.sleep(600)
if plan.get("unroutable"):
    sys.exit("ERROR: Failed to route arc 0")
with (HERE / "routed.txt").open("a") as log:
    print(multipliers, file=log)
used = {"TRELLIS_FF": 400 * multipliers, "MULT18X18D": 3 * multipliers, "DP16KD": 6}
cell = {"cell": "u_sequencer.pc_q"}
wire = {"type": "routing", "from": cell, "to": cell, "net": cell["cell"], "delay": 1.0}
report = {
    "utilization": {kind: {"used": count} for kind, count in used.items()},
    "fmax": {"clk": {"achieved": plan.get("mhz", 100) + int(option["--seed"]) - 1}},
    "critical_paths": [{"from": "clk", "to": "clk", "path": [wire]}],
}
Path(option["--report"]).write_text(json.dumps(report))
print(f"Total LUT4s: {luts}")
"""


def made_up_fit(folder):
    """A calibration for the ECP5 in which each term counts, whatever the model's terms are."""
    small, large = (
        design.build().structure(design.device.technology)
        for design in (resolve(TINY | {"multipliers": count}) for count in (2, 6))
    )
    # Delays that grow with the core are left out, so that more multipliers take less time.
    growing = {
        name
        for path, terms in small.paths.items()
        for name in terms
        if terms[name] != large.paths[path].get(name)
    }
    terms = {
        "luts": {name for part in small.components for name in part.logic},
        "ffs": {name for part in small.components for name in part.ffs},
        "clock_mhz": {name for path in small.paths.values() for name in path} - growing,
    }
    fits = {
        figure: Fit(dict.fromkeys(sorted(names), 1.0), None, {}, ["ecp5"])
        for figure, names in terms.items()
    }
    path = Path(folder, "made-up.json")
    path.write_text(calibration_text(Calibration(VERSION, [], {}, {"systolic on ecp5": fits})))
    return path


def matching_cosim(directory):
    return Cosimulation(True, None, 0, 0, {}, 0, 0)


class FakeTools:
    """Puts the stand-ins on the PATH, and takes co-simulation to match."""

    def __init__(self, folder, monkeypatch):
        self.folder = Path(folder)
        self.folder.mkdir()
        for name, script in (("yosys", _YOSYS), ("nextpnr-ecp5", _NEXTPNR)):
            (self.folder / name).write_text(_START.format(python=sys.executable) + script)
            (self.folder / name).chmod(0o755)
        self.plan({})
        monkeypatch.setenv("PATH", f"{self.folder}{os.pathsep}{os.environ['PATH']}")
        monkeypatch.setattr(campaign, "cosim", matching_cosim)

    def plan(self, by_multipliers):
        """For a count of multipliers: `luts`, `mhz`, `hang`, `unroutable` or `latch`."""
        (self.folder / "plan.json").write_text(json.dumps(by_multipliers))

    def routed(self):
        """The multipliers of each design that was routed since the last call."""
        log = self.folder / "routed.txt"
        counts = list(map(int, log.read_text().split())) if log.exists() else []
        log.unlink(missing_ok=True)
        return counts

    def hanging(self):
        """The processes of hanging tools that are still alive."""
        return [path.stem for path in self.folder.glob("*.pid") if _is_alive(path.stem)]


def _is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
