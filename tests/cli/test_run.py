import json
import subprocess
import sys

import pytest

from isosim.algorithms.plain import PlainResult
from tests.support import TOY21, sets, sidh_cases

SMALL = sets(prime=TOY21, radix_bits=8)


def test_json_has_the_documented_fields(cli):
    _, inputs, outputs = next(sidh_cases("toy21"))
    given = [word for name, value in inputs.items() for word in ("--input", f"{name}={value}")]
    result = json.loads(cli("run", *SMALL, *given, "--json").stdout)
    assert (result["outputs"], result["verified"], result["fits"]) == (outputs, True, True)
    assert list(result["phases"]) == ["alice_round1", "bob_round1", "alice_round2", "bob_round2"]
    assert result["cycles"] == sum(result["phases"].values())
    assert result["time_ms"] == pytest.approx(result["cycles"] / result["clock_mhz"] / 1000, 1e-4)
    assert set(result["area"]) == {"luts", "ffs", "slices", "dsps", "brams"}
    assert (result["basis"]["cycles"], result["basis"]["slices"]) == ("simulated", "estimated")
    assert {"design", "operations", "extrapolated", "engine_seconds"} <= set(result)


def test_names_match_in_any_letter_case(cli):
    loud = cli("run", *SMALL, "--set", "Strategy=BALANCED", "--set", "preset=Koziel2018", "--json")
    assert json.loads(loud.stdout)["design"]["strategy"] == "balanced"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (sets(multiplers=4), "did you mean multipliers"),
        (["--set", "multipliers=2:12"], "{from: 2, to: 12, step: 2}"),
        (sets(multipliers=7), "must be even"),
        (sets(prime={"e2": 8, "e3": 6, "f": 5}), "prime"),
        (sets(prime={"e2": 10**9, "e3": 6, "f": 5}), "4,096"),
        (sets(prime=TOY21, multiplier_depth=3), "at most 2"),
        ([*SMALL, "--input", "alice_key=3"], "even"),
        ([*SMALL, "--input", "eve_key=3"], "alice_key"),
        ([*SMALL, *sets(registers=40)], "needs"),
        (sets(mac_bits=128), "not a key of machine systolic"),
        (["missing.yaml"], "missing.yaml"),
    ],
)
def test_bad_input_gets_status_2_and_a_cure(cli, words, said):
    done = cli("run", *words)
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


def test_a_wrong_output_is_not_verified(cli, monkeypatch):
    wrong = PlainResult(outputs={}, notes=())
    monkeypatch.setattr("isosim.experiments.evaluation.sampling._plain_result", lambda *_: wrong)
    done = cli("run", *SMALL, "--json")
    assert (done.exit_code, json.loads(done.stdout)["verified"]) == (1, False)


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "isosim", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imported
    assert [one for one in ("numpy", "pydantic", "gmpy2", "rich") if one in imported] == []
