import hashlib
import json
from pathlib import Path

import pytest

import isosim
from tests.support import FOLDING_CORES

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


@pytest.mark.nist
@pytest.mark.parametrize(
    ("prime", "core"), [("p434", "words"), ("p503", "lazy"), ("p610", "sums"), ("p751", "paired")]
)
def test_so_do_folding_cores(nist_files, prime, core):
    done = isosim.kat(nist_files[prime], overrides=FOLDING_CORES[core])
    assert (done.failures, done.passed) == ([], 100)


@pytest.mark.parametrize("prime", ["p434", pytest.param("p610", marks=pytest.mark.slow)])
def test_encapsulation_side_by_side_gives_the_same_bytes_sooner(prime):
    core = {"multiplier": "pipelined", "adders": 4, "scheduler": "list", "registers": "auto"}
    design = {"workload": "sike", "prime": prime, **core}
    apart, together = (isosim.run(**design, side_by_side=both) for both in (False, True))
    assert together.verified
    assert together.outputs == apart.outputs
    assert together.phases["encaps"] < apart.phases["encaps"]


@pytest.mark.parametrize("side_by_side", [False, True])
def test_the_shallower_formulas_give_the_same_bytes_with_fewer_inversions(honest, side_by_side):
    keys = {"formulas": "shallower", "side_by_side": side_by_side, "registers": "auto"}
    result = isosim.run(**DESIGN, **keys, seed=7)
    assert (result.verified, result.outputs) == (True, honest.outputs)
    assert not any(row["routine"].startswith("get_a") for row in result.as_dict()["routines"])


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


def shared_secret(message, ciphertext):
    return hashlib.shake_256(bytes.fromhex(message + ciphertext)).hexdigest(16)


def test_a_message_and_another_ciphertext_give_two_sets_of_outputs(honest):
    given = {"sk": honest.outputs["sk"], "ct": honest.outputs["ct"], "message": "ab" * 16}
    outputs = isosim.run(**DESIGN, inputs=given).outputs
    assert outputs["ss"] == shared_secret(outputs["message"], outputs["ct"])
    assert {name: outputs[name] for name in honest.outputs} == honest.outputs
    assert outputs["encaps_message"] == given["message"]
    assert outputs["encaps_ss"] == shared_secret(given["message"], outputs["encaps_ct"])


def test_a_message_and_its_own_ciphertext_give_one_set_of_outputs(honest):
    given = {name: honest.outputs[name] for name in ("sk", "ct", "message")}
    assert isosim.run(**DESIGN, inputs=given).outputs == honest.outputs


@pytest.mark.parametrize("byte", ["00", "ff"])
def test_a_malformed_ciphertext_is_printed_with_its_rejection_secret(honest, byte):
    secret, malformed = honest.outputs["sk"], byte * 346
    result = isosim.run(**DESIGN, inputs={"sk": secret, "ct": malformed})
    assert result.outputs["ss"] == shared_secret(secret[:32], result.outputs["ct"])
    assert result.outputs["ct"] == malformed
    assert "message" not in result.outputs
    assert result.verified


@pytest.mark.parametrize(("length", "named"), [(197, "SIKEp434_compressed"), (196, "196 bytes")])
def test_a_compressed_file_is_said_not_to_be_modelled(honest, cli, length, named):
    Path("a.rsp").write_text(rsp(honest.outputs, pk="AB" * length))
    done = cli("kat", "a.rsp")
    assert done.exit_code == 2
    assert "compressed SIKE is not modelled" in done.stderr
    assert named in done.stderr
