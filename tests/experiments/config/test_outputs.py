"""No command writes over its inputs, a sweep or an export, and none leaves half a file."""

import json
import shutil
from pathlib import Path

import pytest

import isosim
from isosim.experiments.config.loading import load_config
from isosim.experiments.evaluation.calibration_files import calibration_text, load_calibration
from isosim.writing import partial_path
from tests.support import TOY21

DESIGN = {"prime": TOY21, "workload": "chain", "multipliers": 2, "radix_bits": 8}
UNIT = """import isosim, json
from pathlib import Path
UNIT = isosim.MultiplierFigures(latency=3, interval=1, luts=9, ffs=9, dsps=1, clock_mhz=9)

def from_table(modulus):
    figures = json.loads(Path("table.json").read_text())
    return isosim.MultiplierFigures(**figures, luts=9, ffs=9, dsps=1, clock_mhz=9)
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "configs").mkdir()
    (folder / "configs/fit.json").write_text(calibration_text(load_calibration(None)))
    config = {"design": DESIGN | {"calibration": "fit.json"}}
    (folder / "configs/keep.json").write_text(json.dumps(config))
    (folder / "mine.csv").write_text("prime,multipliers,slices\np434,2,5000\n")
    (folder / "unit.py").write_text(UNIT)
    (folder / "table.json").write_text('{"latency": 3, "interval": 1}')
    (folder / "plugged.csv").write_text("prime,multiplier,slices\np434,unit:UNIT,5000\n")
    (folder / "own.lib").write_text(
        'library (own) { cell (n) { area : 2; pin(Y) { function : "!(A B)"; } } }'
    )
    isosim.sweep({"design": DESIGN}, folder / "s", jobs=1)
    isosim.export({"design": DESIGN}, out=folder / "e")
    (folder / "e/build").mkdir()
    (folder / "e/build/timing.txt").write_text("Vivado's")
    return folder


@pytest.fixture
def here(cli, made):
    shutil.copytree(made, ".", dirs_exist_ok=True)
    load_config(None)  # As in a new process, plug-ins are looked for here.
    Path("link.csv").symlink_to("mine.csv")
    Path("hard.csv").hardlink_to("mine.csv")
    Path("linked").symlink_to("e")
    Path("config.png").symlink_to("configs/keep.json")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("calibrate mine.csv --out mine.csv", "also an input"),
        ("calibrate link.csv --out s/../mine.csv", "also an input"),
        ("calibrate mine.csv --out hard.csv", "also an input"),
        ("calibrate plugged.csv --out unit.py", "also an input"),
        ("calibrate mine.csv --out s/sweep.sqlite", "a sweep's own"),
        ("calibrate mine.csv --out linked/isosim-export.json", "an export's own"),
        ("run configs/keep.json --trace configs/keep.json", "also an input"),
        ("run configs/keep.json --trace configs/fit.json", "also an input"),
        ("run --set workload=x25519 --set multiplier=unit:from_table --trace table.json", "input"),
        ("run configs/keep.json --trace e/isosim-export.json", "an export's own"),
        ("explain configs/keep.json --gantt s/pareto.png", "a sweep's own"),
        ("explain config.png --triangle config.png", "also an input"),
        ("explain configs/keep.json --gantt a.png --triangle ./a.png", "two outputs"),
        ("pareto s --out e/README.md", "an export's own"),
        ("plot s --out a.png --caption e/listing.txt", "an export's own"),
        ("plot s --out a.png --caption e/build/timing.txt", "an export's own"),
        ("characterise --device own.lib --out own.lib --designs mine.csv", "also an input"),
        ("characterise --device osu018 --out a --designs mine.csv --table link.csv", "an input"),
        ("characterise --device osu018 --out e/rom/program.hex", "an export's own"),
        ("init --out s/sweep.sqlite-wal", "a sweep's own"),
        ("pareto s --format csv --out configs", "cannot be written"),
    ],
)
def test_an_output_that_would_lose_a_file_is_refused(cli, here, command, message):
    before = contents()
    done = cli(*command.split())
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
    assert contents() == before


def test_the_functions_keep_the_same_rule(here):
    explanation = isosim.explain({"design": DESIGN}, changes=False)
    for write in (
        lambda: isosim.calibrate(["mine.csv"], out=Path("mine.csv").absolute()),
        lambda: isosim.run("configs/keep.json", trace="configs/keep.json"),
        lambda: explanation.gantt(out="s/pareto.png"),
    ):
        with pytest.raises(isosim.InputError, match="give the output another name"):
            write()


def test_the_users_own_output_in_a_sweep_or_an_export_is_written_again(cli, here):
    for name in ("s/front.csv", "e/front.csv") * 2:
        assert cli("pareto", "s", "--out", name).exit_code == 0


@pytest.mark.parametrize(
    ("command", "folder", "name"), [("sweep", "s", "manifest.yaml"), ("export", "e", "design.yaml")]
)
def test_a_folders_own_config_is_kept_if_it_would_change(cli, here, command, folder, name):
    config = Path(folder, name)
    given = config.read_text()
    assert cli(command, config, "--out", folder).exit_code == 0
    assert not Path(folder, "edited").exists()
    assert cli(command, config, "--out", folder, "--set", "multipliers=4").exit_code == 0
    assert Path(folder, "edited/1", name).read_text() == given != config.read_text()


@pytest.mark.parametrize(
    "command",
    [
        "init --out new.yaml",
        "run configs/keep.json --trace new.vcd",
        "explain configs/keep.json --no-changes --gantt new.png",
    ],
)
def test_a_full_disk_names_the_file_and_leaves_no_part_of_it(cli, here, command):
    name = command.split()[-1]
    partial_path(Path(name)).symlink_to("/dev/full")
    done = cli(*command.split())
    assert (done.exit_code, f"{name}: No space left on device; make" in done.stderr) == (1, True)
    assert list(Path().glob("*new*")) == []


def test_an_export_that_was_cut_short_leaves_nothing_that_passes_for_an_edit(cli, here):
    whole = contents()
    partial_path(Path("e/rom/program.hex")).symlink_to("/dev/full")
    done = cli("export", "configs/keep.json", "--out", "e")
    assert (done.exit_code, "e/rom/program.hex: No space" in done.stderr) == (1, True)
    assert not Path("e/rom/program.hex").exists()

    partial_path(Path("e/rom/program.hex")).write_text("as a kill leaves it")
    isosim.export({"design": DESIGN}, out="e")
    assert not list(Path("e").glob("edited/*/r*"))
    names = Path("e/rom").iterdir()
    assert all(name.read_bytes() == whole[name] for name in names)
