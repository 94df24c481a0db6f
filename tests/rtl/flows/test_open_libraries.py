"""The open cell libraries, as their makers ship them."""

import csv
import gzip
import json
from pathlib import Path

import pytest

import isosim
from isosim.design.point import resolve
from isosim.models.technologies.devices import SG13G2

pytestmark = pytest.mark.cells

PRIME = {"e2": 4, "e3": 1, "f": 1}
TINY = {"workload": "chain", "chain_length": 2, "radix_bits": 4, "registers": 64}


@pytest.mark.parametrize("name", ["sky130", "gf180", "asap7"])
def test_a_library_is_characterised_as_it_comes(libraries, name, cli):
    files = sorted(map(str, libraries.glob(f"others/{name}*.lib.gz")))
    with Path("cores.csv").open("w", newline="") as file:
        rows = [TINY | {"prime": json.dumps(PRIME | {"f": f})} for f in (1, 4)]
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    devices = [word for file in files for word in ("--device", file)]
    options = "--designs cores.csv --table table.csv --out fit.json --jobs 1 --no-cosim"
    done = cli("characterise", *devices, *options.split())
    assert done.exit_code == 0, done.stderr

    measured, _ = csv.DictReader(Path("table.csv").read_text().splitlines())
    device = {"liberty": files}
    estimate = isosim.run(**TINY, prime=PRIME, device=device, calibration="fit.json")
    assert estimate.area.total_kge == pytest.approx(float(measured["total_kge"]), rel=0.1)
    assert estimate.clock_mhz == pytest.approx(float(measured["clock_mhz"]), rel=0.2)
    # No cell is left unmapped, and none is a special one.
    usable = resolve({"device": device}).device.library().cells
    for report in Path("fit-cores").glob("*/build/cells.json"):
        used = json.loads(report.read_bytes())["design"]["num_cells_by_type"]
        assert used.keys() <= usable.keys()
        assert not any("lpflow" in cell for cell in used)


def test_the_built_in_sg13g2_is_ihps_file(libraries, tmp_path, monkeypatch):
    monkeypatch.setenv("PDK_ROOT", str(tmp_path))
    (file,) = SG13G2.files
    file.parent.mkdir(parents=True)
    file.write_bytes(gzip.decompress((libraries / f"{file.name}.gz").read_bytes()))
    found = SG13G2.library()
    assert (found.family, found.gate_area) == (SG13G2.family, SG13G2.gate_area)
    assert (found.buffer_name, found.is_ready) == (SG13G2.buffer_name, SG13G2.is_ready)
