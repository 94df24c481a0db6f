"""A device of the user's own means the same after it has been stored."""

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.config.loading import load_config
from tests.support import TOY21

LIBRARY = """library (tiny) {{
  cell (NAND2) {{ area : {area}; pin (Y) {{ function : "!(A & B)"; }} }}
}}
"""
CONFIG = f"design:\n  prime: {TOY21}\n  radix_bits: 8\n  device: {{liberty: cells.lib}}\n"


def test_an_assumed_family_survives_storing_and_leaves_the_id_alone():
    design = resolve({"device": {"dsps": 400}})
    named = resolve({"device": {"dsps": 400, "family": "virtex7"}})
    assert resolve(design.as_dict()).device == design.device != named.device
    assert design.id == named.id == "d2a6122a1c5e"  # As in the first release.


@pytest.mark.slow
def test_an_export_of_a_swept_point_without_a_family_is_marked(tmp_path):
    isosim.sweep({"design": {"prime": "p503", "device": {"dsps": 400}}}, tmp_path / "s", jobs=1)
    written = isosim.export(tmp_path / "s", point="fastest", out=tmp_path / "x", image_only=True)
    assert "slices" in written.result.extrapolated
    assert "slices" in isosim.run(tmp_path / "x" / "design.yaml").extrapolated


@pytest.fixture
def config(tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "cells.lib").write_text(LIBRARY.format(area=4))
    (folder / "study.yaml").write_text(CONFIG)
    return folder / "study.yaml"


def test_a_library_is_found_beside_the_config_and_from_the_manifest(config, tmp_path):
    isosim.sweep(config, tmp_path / "first", jobs=1)
    manifest = tmp_path / "first" / "manifest.yaml"
    assert str(tmp_path) not in manifest.read_text()
    assert load_config(manifest).design().device.files == [config.parent / "cells.lib"]


def test_a_stored_point_is_stale_after_an_edit_of_its_library(config, tmp_path):
    isosim.sweep(config, tmp_path / "out", jobs=1)
    assert isosim.dry_run(config, tmp_path / "out").stored == 1
    (config.parent / "cells.lib").write_text(LIBRARY.format(area=40))
    assert isosim.dry_run(config, tmp_path / "out").stored == 0
