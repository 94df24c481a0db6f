"""Renews the digests in the tables of measured cores, after a rewrite that left the logic alone.

    python scripts/renew_digests.py EARLIER

EARLIER is a git revision that still has the Verilog which the rows record. If the kernel has
changed since, give the folder of a built checkout of that revision instead.

A row is renewed only if Yosys elaborates both versions into the same cells, by type and width, and
the same memory bits. That shows that the core costs what it did. It does not show that the cells
are joined as before, which is what co-simulation is for.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from isosim.design.point import resolve
from isosim.experiments.results.implementations import read_implementations
from isosim.rtl.digest import verilog_digest, verilog_in
from isosim.rtl.names import DEFAULT_TOP
from isosim.rtl.package import package_files, write_files

ROOT = Path(__file__).resolve().parents[1]
PICKS = ROOT / "tests/data/ecp5-picks.csv"
"""Routed picks of `explore`, which are in no fit."""
TABLES = [*sorted(ROOT.glob("isosim/machines/*/measured/*.csv")), PICKS]

_EXPORT = "import isosim, json, sys; isosim.export(json.loads(sys.argv[1]), out=sys.argv[2])"
_ELABORATE = f"""hierarchy -top {DEFAULT_TOP}; setattr -mod -unset keep_hierarchy; proc;
    opt_clean -purge; flatten; opt_expr; opt_merge; opt_clean -purge;
    tee -q -o cells.json stat -width -json"""


def todays_files(keys: Mapping[str, Any]) -> dict[str, str]:
    """A design's export, less the test bench's inputs, so that nothing has to be simulated."""
    design = resolve(keys)
    build = design.build()
    hardware = build.hardware(design.device.technology)
    return package_files(
        hardware,
        build.image,
        (),
        keccak_unit=build.keccak_unit,
        top=DEFAULT_TOP,
        clock_mhz=1,
        device=design.device,
        notes=(),
    )


def outdated_rows(table: Path) -> list[tuple[int, Mapping[str, Any]]]:
    """The index and the design keys of each row that does not record today's Verilog."""
    rows = zip(read_implementations(table), _cells(table), strict=True)
    return [
        (index, row.keys)
        for index, (row, cells) in enumerate(rows)
        if cells.get("verilog") != verilog_digest(todays_files(row.keys))
    ]


def renew(table: Path, earlier: Path) -> list[str]:
    """Rewrites the digests that may be renewed, and returns why each of the others may not."""
    rows, refusals = _cells(table), []
    for index, keys in outdated_rows(table):
        files = todays_files(keys)
        with tempfile.TemporaryDirectory() as folder:
            before, after = Path(folder, "before"), Path(folder, "after")
            export_with(earlier, keys, before)
            write_files(after, files)
            if verilog_digest(verilog_in(before)) != rows[index].get("verilog"):
                refusal = "the earlier version does not have the Verilog that this row records"
            else:
                refusal = difference(logic_of(before), logic_of(after))
        if refusal:
            refusals.append(f"{table}, line {index + 2}: {refusal}")
            continue
        rows[index]["verilog"] = verilog_digest(files)
        with table.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([rows[0], *map(dict.values, rows)])
        print(f"{table}, line {index + 2}: renewed", flush=True)
    return refusals


def export_with(checkout: Path, keys: Mapping[str, Any], out: Path) -> None:
    """Exports a design with the isosim of another checkout."""
    command = [sys.executable, "-c", _EXPORT, json.dumps({"design": keys}), out]
    subprocess.run(command, cwd=checkout, env=os.environ | {"PYTHONPATH": "."}, check=True)


def logic_of(export: Path) -> dict[str, int]:
    """How many cells of each type and width an export has, and the bits of its memories."""
    sources = " ".join(sorted(f"rtl/{path.name}" for path in export.glob("rtl/*.sv")))
    script = f"read_verilog -sv -defer {sources}; {' '.join(_ELABORATE.split())}"
    subprocess.run(["yosys", "-q", "-p", script], cwd=export, check=True)
    top = json.loads((export / "cells.json").read_text("utf-8"))["modules"][f"\\{DEFAULT_TOP}"]
    # These stand in for modules of `rtl` in one technology's flow, so Yosys did not read them.
    stand_ins = {path: text for path, text in verilog_in(export).items() if "synth/" in path}
    return {
        **top["num_cells_by_type"],
        "memory bits": top["num_memory_bits"],
        f"the Verilog of synth/ as {verilog_digest(stand_ins)}": 1,
    }


def difference(before: Mapping[str, int], after: Mapping[str, int]) -> str:
    """What has changed in words, or nothing."""
    return ", ".join(
        f"{name} from {before.get(name, 0)} to {after.get(name, 0)}"
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    )


def _cells(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text("utf-8").splitlines()))


def _check_out(revision: str, folder: Path) -> Path:
    """The revision's package, with the kernel that is built here."""
    archive = subprocess.run(
        ["git", "archive", revision, "isosim"], cwd=ROOT, stdout=subprocess.PIPE
    )
    if archive.returncode:
        sys.exit(f"{revision} is neither a folder nor a revision")
    if subprocess.run(["git", "diff", "--quiet", revision, "--", "kernel"], cwd=ROOT).returncode:
        sys.exit(f"The kernel has changed since {revision}: build a checkout, and give its folder")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    for kernel in ROOT.glob("isosim/kernel/*.so"):
        shutil.copy(kernel, folder / "isosim/kernel")
    return folder


def main(earlier: str) -> None:
    """Renews every table, and exits with 1 if any row has to be measured again."""
    with tempfile.TemporaryDirectory() as folder:
        is_folder = Path(earlier, "isosim").is_dir()
        checkout = Path(earlier) if is_folder else _check_out(earlier, Path(folder))
        refusals = [refusal for table in TABLES for refusal in renew(table, checkout)]
    if refusals:
        sys.exit("\n".join(["Not renewed. Measure these with `isosim characterise`:", *refusals]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
