"""The one dependency that `make test` cannot install on every version of Python."""

import tomllib
from importlib.util import find_spec

import pytest
from packaging.requirements import Requirement

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

(ORTOOLS,) = (
    requirement
    for requirement in map(Requirement, PROJECT["optional-dependencies"]["dev"])
    if requirement.name == "ortools"
)

# Where the extra `dev` does ask for OR-Tools, its absence is a broken set-up, and the tests fail.
needs_ortools = pytest.mark.skipif(
    not ORTOOLS.marker.evaluate() and find_spec("ortools") is None,
    reason="scheduler: exact is not tested, as OR-Tools has no wheel for this version of Python",
)
