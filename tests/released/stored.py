"""The folders of the releases' files, and how the tests read them."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import ROOT

VERSION1 = Path(__file__).parent / "version1"
CFABF64 = Path(__file__).parent / "cfabf64"


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def released_rows(release):
    """The release's own reading of its sweep."""
    return json.loads((release / "rows.json").read_bytes())


def run_program(path, *arguments, folder):
    """Runs a user's program on today's isosim."""
    return subprocess.run(
        [sys.executable, path, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
