import inspect
import pickle
import re
import subprocess
import sys

import pytest

import isosim
from tests.support import ROOT

PAGE = (ROOT / "docs/api.md").read_text("utf-8")
SIGNATURES = dict(re.findall(r"`(\w+)\(([\w, *]+)\)`", PAGE.partition("## Results")[0]))


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(isosim, name) for name in dir(isosim))
    assert set(isosim.__all__) <= set(re.findall(r"`(\w+)", PAGE))


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_documented_signature_is_the_functions_own(name):
    documented = re.findall(r"\w+", SIGNATURES[name])
    assert documented == list(inspect.signature(getattr(isosim, name)).parameters)


def test_an_internal_name_is_not_offered():
    with pytest.raises(AttributeError, match="no attribute 'evaluate'"):
        _ = isosim.evaluate


def test_an_unknown_engine_is_refused():
    with pytest.raises(isosim.InputError, match="expected native or simpy"):
        isosim.run(engine="verilator")


def test_a_plug_ins_imports_are_light():
    code = "from isosim import Point; import sys; print({'pandas', 'matplotlib'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
def test_the_pages_example_runs(tmp_path):
    (tmp_path / "example.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.S)[1])
    printed = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
    assert printed.startswith(f"{isosim.run(prime='p434', multipliers=4).cycles} ")
    assert "time_ms" in printed


def test_an_error_keeps_its_key_when_it_gains_a_place_and_when_it_is_pickled(tmp_path):
    (tmp_path / "odd.yaml").write_text("design:\n  multipliers: 3\n")
    with pytest.raises(isosim.InfeasibleError) as raised:
        isosim.run(tmp_path / "odd.yaml")
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert error.key == "multipliers"
        assert str(error).startswith(f"{tmp_path / 'odd.yaml'}, line 2: multipliers: must be even")
    assert isosim.InputError("nothing in particular").key is None
