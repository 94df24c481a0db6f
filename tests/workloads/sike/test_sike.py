import hashlib
import json
from pathlib import Path

import pytest

import isosim

DESIGN = {"workload": "sike", "prime": "p434"}
MACHINES = ["systolic", "carmela", "cortex-m4"]


@pytest.fixture(scope="module")
def honest():
    return isosim.run(**DESIGN, seed=7)


@pytest.mark.nist
@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("prime", ["p434", "p503", "p610", "p751"])
def test_the_nist_vectors_pass(nist_files, prime, machine):
    done = isosim.kat(nist_files[prime], overrides={"machine": machine})
    assert (done.failures, done.passed, done.design["prime"]) == ([], 100, prime)


@pytest.mark.nist
def test_the_optimized_core_passes_nist_vectors(nist_files):
    done = isosim.kat(nist_files["p610"], overrides={"preset": "optimized"})
    assert (done.failures, done.passed) == ([], 100)


def rsp(outputs, **changed):
    values = {name: outputs[name].upper() for name in ("pk", "sk", "ct", "ss")} | changed
    return "# SIKEp434\n\ncount = 0\n" + "".join(f"{k} = {v}\n" for k, v in values.items())


def with_changed_byte(text, at):
    data = bytearray.fromhex(text)
    data[at] ^= 1
    return data.hex()


def test_a_file_passes_without_seeds_as_windows_saves_it(honest, cli):
    Path("a.rsp").write_text(rsp(honest.outputs), encoding="utf-8-sig", newline="\r\n")
    assert json.loads(cli("kat", "a.rsp", "--json").stdout)["passed"] == 1


@pytest.mark.parametrize("name", ["pk", "sk", "ct", "ss"])
@pytest.mark.parametrize("at", [17, -1])
def test_a_changed_byte_fails(honest, cli, name, at):
    changed = with_changed_byte(honest.outputs[name], at if name != "ss" else at % 16)
    Path("a.rsp").write_text(rsp(honest.outputs, **{name: changed}))
    done = cli("kat", "a.rsp")
    assert done.exit_code == 1
    assert "0 of 1 pass" in done.stdout


@pytest.mark.parametrize("text", ["", "count = 0\npk = 00\n", "pk = zz\n", "hello\n"])
def test_a_malformed_file_is_bad_input(cli, text):
    Path("a.rsp").write_text(text)
    done = cli("kat", "a.rsp")
    assert done.exit_code == 2
    assert "a.rsp" in done.stderr


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("at", [0, -1])
def test_a_tampered_ciphertext_gives_the_rejection_secret_in_the_same_cycles(honest, machine, at):
    secret, tampered = honest.outputs["sk"], with_changed_byte(honest.outputs["ct"], at)
    accepted, rejected = (
        isosim.run(**DESIGN, machine=machine, inputs={"sk": secret, "ct": ciphertext})
        for ciphertext in (honest.outputs["ct"], tampered)
    )
    expected = hashlib.shake_256(bytes.fromhex(secret[:32] + tampered)).hexdigest(16)
    assert (accepted.outputs["ss"], rejected.outputs["ss"]) == (honest.outputs["ss"], expected)
    assert rejected.phases == accepted.phases
