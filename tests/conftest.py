import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from isosim.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs `isosim` in an empty folder. An exception that would show a traceback is raised."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(scope="session")
def nist_files():
    """SIKE's four known-answer files, by prime."""
    if "NIST_VECTORS" not in os.environ:
        pytest.fail("set NIST_VECTORS to the folder that holds PQCkemKAT_374.rsp and its siblings")
    sizes = {"p434": 374, "p503": 434, "p610": 524, "p751": 644}
    folder = Path(os.environ["NIST_VECTORS"]).resolve()
    return {prime: folder / f"PQCkemKAT_{size}.rsp" for prime, size in sizes.items()}


@pytest.fixture(scope="session")
def libraries():
    """The folder of the open cell libraries, and of a reference for power."""
    if "CELL_LIBRARIES" not in os.environ:
        pytest.fail("set CELL_LIBRARIES to the folder that docs/architecture.md describes")
    return Path(os.environ["CELL_LIBRARIES"]).resolve()
