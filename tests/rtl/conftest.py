import shutil

import pytest

import isosim
from tests.support import TOY21

SMALL = {"prime": TOY21, "radix_bits": 8, "multipliers": 2}


@pytest.fixture(scope="session")
def built_export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built") / "core"
    isosim.export({"design": SMALL}, out=folder)
    assert isosim.cosim(folder).match
    return folder


@pytest.fixture
def export(built_export, tmp_path):
    """A copy with its test bench already built. The ROMs are read when it runs."""
    return shutil.copytree(built_export, tmp_path / "a moved export")
