"""The tables of measured cores are of today's Verilog, and only Yosys may say that a rewrite is."""

import json
import shutil

import pytest

from isosim.rtl.digest import verilog_digest
from scripts import renew_digests
from scripts.renew_digests import TABLES, outdated_rows, renew, todays_files
from tests.fake_tools import TINY
from tests.support import ROOT, slow

HOST_PORT = "rtl/isosim_host_port.sv"


# These tables have many cores to compile, or a whole one for SQIsign.
@pytest.mark.parametrize(
    "table",
    [slow(path) if path.stem in ("sg13g2", "ecp5", "ecp5-picks") else path for path in TABLES],
    ids=lambda path: f"{path.parts[-3]}-{path.stem}",
)
def test_each_measured_core_has_todays_verilog(table):
    lines = [index + 2 for index, _ in outdated_rows(table)]
    assert not lines, (
        f"The Verilog has changed since lines {lines} of {table.relative_to(ROOT)} were measured. "
        "If its logic is the same, run `python scripts/renew_digests.py REVISION`. If not, "
        "measure those rows again with `isosim characterise --designs ROWS.csv --table NEW.csv`, "
        "and refit."
    )


def test_only_comments_and_white_space_leave_a_digest_alone():
    def digest(text, path="rtl/a.sv"):
        return verilog_digest({path: text, "tb/a.sv": path, "README.md": text})

    plain = digest('assign a = b & c; $readmemh("x//y");')
    assert digest('// a\nassign a=b /* and\n */ & c;\n\n$readmemh( "x//y" );') == plain
    assert digest('assign a = b & c; $readmemh("x//y");', "synth/b.sv") == plain
    assert digest('assign a = b | c; $readmemh("x//y");') != plain
    assert digest('assign a = b & c; $readmemh("x//z");') != plain


@pytest.fixture
def table(tmp_path):
    """Of one small core, which was measured with today's Verilog."""
    cells = TINY | {"prime": json.dumps(TINY["prime"]), "luts": 1}
    cells["verilog"] = verilog_digest(todays_files(TINY))
    quoted = ",".join('"{}"'.format(str(cell).replace('"', '""')) for cell in cells.values())
    (tmp_path / "table.csv").write_text(f"{','.join(cells)}\n{quoted}\n")
    return tmp_path / "table.csv"


@pytest.fixture
def plant(monkeypatch):
    """Edits the host port of today's exports."""

    def edit(old, new):
        def edited(keys):
            files = todays_files(keys)
            assert old in files[HOST_PORT]
            return files | {HOST_PORT: files[HOST_PORT].replace(old, new)}

        monkeypatch.setattr(renew_digests, "todays_files", edited)

    return edit


def test_a_planted_change_outdates_a_row(table, plant):
    assert outdated_rows(table) == []
    plant("rst_i ?", "!rst_i ?")
    assert [index for index, _ in outdated_rows(table)] == [0]


@pytest.mark.slow
def test_a_new_name_is_renewed(table, plant):
    plant("loading_q", "reading_q")
    assert outdated_rows(table)
    assert renew(table, ROOT) == []
    assert outdated_rows(table) == []


@pytest.mark.slow
def test_new_logic_is_not_renewed(table, plant, tmp_path):
    before = shutil.copy(table, tmp_path / "before.csv")
    plant("BufferBits'(value_i)", "BufferBits'(value_i) ^ buffer_q")
    (refusal,) = renew(table, ROOT)
    assert "line 2: $xor" in refusal
    assert table.read_text() == before.read_text()


@pytest.mark.slow
def test_a_row_that_was_outdated_already_is_not_renewed(table):
    table.write_text(table.read_text().replace(verilog_digest(todays_files(TINY)), "v0"))
    (refusal,) = renew(table, ROOT)
    assert "does not have the Verilog that this row records" in refusal
