"""What every command says to Ctrl-C and to YAML that it cannot read."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("command", ["run", "explain"])
def test_ctrl_c_gives_the_shells_status(cli, command):
    Path("stopping.py").write_text(
        "import signal\ndef choose(problem):\n    signal.default_int_handler(signal.SIGINT, None)\n"
    )
    keys = ["--set", "prime={e2: 8, e3: 6, f: 7}", "--set", "radix_bits=8"]
    result = cli(command, *keys, "--set", "strategy=stopping:choose")
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (130, "Stopped.")


@pytest.mark.parametrize(
    ("value", "place"),
    [("{e2: 8", "at the end of the value"), ("{e2: 8]", "at character 7 of the value")],
)
def test_a_yaml_error_in_a_value_names_its_real_place(cli, value, place):
    assert f"--set prime, {place}:" in cli("run", "--set", f"prime={value}").stderr
    Path("own.csv").write_text(f"prime,slices\np434,1\n{value},2\n")
    message = cli("calibrate", "own.csv", "--out", "fit.json").stderr
    assert ("own.csv, line 3" in message, place in message) == (True, True)
    assert "line 1" not in message


def test_a_second_yaml_document_is_named_as_the_cause(cli):
    Path("two.yaml").write_text("---\ndesign: {}\n---\ndesign: {}\n")
    result = cli("run", "two.yaml")
    assert (result.exit_code, "line 3: a second YAML document" in result.stderr) == (2, True)
