"""`isosim explore` on 2 cores, against a search of 2,000 points and against configs/best."""

import json
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import isosim
from benchmarks.footprint import footprint
from benchmarks.measuring import ROOT, report
from isosim.experiments.config.loading import Settings, load_config
from isosim.experiments.exploration.families import families

SEARCHED = Path(__file__).with_name("searched.json")
"""The two best designs of each search. `python -m benchmarks.explore JOB...` searches again."""
BUDGET = 2000
FIGURES = {"fastest": "time_ms", "best-area-time": "area_time"}
JOBS: dict[str, dict[str, Any]] = {
    "x25519-ecp5": {"workload": "x25519", "device": "lfe5u-85f"},
    "x448-ultrascale": {"workload": "x448", "device": "xczu3eg"},
    "p256-osu018": {"workload": "ecc", "device": "osu018"},
    "p384-virtex7": {"workload": "ecc", "curve": "P-384", "device": "xc7vx690t"},
    "fourq-zynq": {"workload": "fourq", "device": "xc7z020"},
    "ecdsa-sg13g2": {"workload": "ecdsa", "device": "sg13g2"},
    "ecdsa-ecp5": {"workload": "ecdsa", "device": "lfe5u-85f"},
    "x25519-sg13g2": {"workload": "x25519", "device": "sg13g2"},
    "p224-artix7": {"workload": "ecc", "curve": "P-224", "device": "xc7a100t"},
    "ecdsa-ultrascale": {"workload": "ecdsa", "device": "xczu3eg"},
    "sqisign-100t": {"workload": "sqisign", "device": "xc7a100t"},
    "sqisign-artix7": {"workload": "sqisign", "device": "xc7a200t"},
    "sqisign-ecp5": {"workload": "sqisign", "device": "lfe5u-85f"},
    "sqisign-sg13g2": {"workload": "sqisign", "device": "sg13g2"},
    "sike-virtex7": {"workload": "sike", "device": "xc7vx690t"},
}


def main() -> None:
    """Prints each job's time and memory, and its best figures over those of its rivals."""
    for name, job in JOBS.items():
        with TemporaryDirectory() as folder:
            keys = [word for key, value in job.items() for word in ("--set", f"{key}={value}")]
            used = footprint(["explore", *keys], Path(folder))
            swept = isosim.load_sweep(folder)
        report(name, used.seconds, "s", most=60)
        report(f"  {name}: peak memory, all processes", used.megabytes, "MB", most=1000)
        for rival, designs, most in _rivals(name, job):
            theirs = [isosim.run(design).figures(Settings().weights) for design in designs]
            for choice, figure in FIGURES.items():
                ratio = swept.choose(choice)[figure] / min(each[figure] for each in theirs)
                report(f"  {name}: {figure}, over {rival}", ratio, "times", most=most)


def _rivals(name: str, job: dict[str, Any]) -> Iterator[tuple[str, list[Any], float]]:
    """Their designs are evaluated anew, so that all figures are of today's models."""
    if searched := json.loads(SEARCHED.read_bytes()).get(name):
        yield "the search's", [{"design": design} for design in searched.values()], 1.03
    best = [
        path
        for path in sorted((ROOT / "configs/best").glob("*.yaml"))
        if job.items() <= load_config(path).design().as_dict().items()
    ]
    if best:
        yield "configs/best's", best, 1


def same_space(job: dict[str, Any]) -> dict[str, Any]:
    """A config with the designs that `explore` is offered. Linked keys get a block each."""
    given, blocks = {"preset": "optimized", **job}, []
    for family in families(given):
        choices = *family.hardware, *family.program
        single = {key: [one[key] for one in each] for each in choices for key in each[0]}
        for linked in product(*(each for each in choices if len(each[0]) > 1)):
            blocks.append(family.first | single | {k: v for one in linked for k, v in one.items()})
    return {"design": given, "sweep": blocks, "search": {"budget": BUDGET}}


if __name__ == "__main__":
    for job_name in sys.argv[1:]:
        with TemporaryDirectory() as out:
            found = isosim.sweep(same_space(JOBS[job_name]), out)
        kept = json.loads(SEARCHED.read_bytes())
        kept[job_name] = {choice: found.choose(choice)["design"] for choice in FIGURES}
        lines = (f" {json.dumps(name)}: {json.dumps(kept[name])}" for name in sorted(kept))
        SEARCHED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
