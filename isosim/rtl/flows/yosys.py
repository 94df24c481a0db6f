"""Runs an export's own Yosys script, which every flow begins with."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from isosim.rtl.flows.flow import Job
from isosim.rtl.flows.tools import call


class Netlist(NamedTuple):
    """Yosys's count of a netlist's cells."""

    cells: Mapping[str, int]
    tool: str

    @staticmethod
    def read(report: Path) -> "Netlist":
        """From what `stat -json` wrote."""
        statistics = json.loads(report.read_bytes())
        return Netlist(statistics["design"]["num_cells_by_type"], statistics["creator"])

    def count(self, *prefixes: str) -> int:
        """The cells whose type starts with one of these."""
        return sum(count for kind, count in self.cells.items() if kind.startswith(prefixes))


def run_yosys(job: Job) -> Netlist:
    """What the script leaves in `build/cells.json`."""
    run_script(job, "yosys")
    return Netlist.read(job.directory / "build/cells.json")


def run_script(job: Job, name: str) -> None:
    """Runs `synth/NAME.ys`, which writes its log to `build/NAME.log`."""
    (job.directory / "build").mkdir(exist_ok=True)
    command = ["yosys", "-q", "-l", f"build/{name}.log", "-s", f"synth/{name}.ys"]
    # Yosys gives ABC whole paths without quotes, so the user's folder must be no part of them.
    with tempfile.TemporaryDirectory() as mirror:
        for entry in job.directory.absolute().iterdir():
            Path(mirror, entry.name).symlink_to(entry)
        call(command, job.directory, job.deadline, mirror)


def inferred_latches(directory: Path) -> int:
    """From Yosys's log, as a technology without latches turns them into loops of gates."""
    with (directory / "build/yosys.log").open(encoding="utf-8", errors="replace") as log:
        return sum(line.startswith("Latch inferred for signal") for line in log)
