"""SQIsign's verification against its known answers, and against changed signatures."""

import json
import os
from pathlib import Path
from random import Random

import pytest

import isosim
from isosim.algorithms.number import NumberState, as_pair
from isosim.design.point import resolve
from isosim.experiments.evaluation.host import Host
from isosim.workloads.sqisign import theta
from isosim.workloads.sqisign.parameters import parameter_sets
from isosim.workloads.sqisign.variables import VALID
from tests.support import FOLDING_CORES, ROOT

EDGES = ROOT / "tests/data/sqisign_edges.rsp"
SQISIGN = {"workload": "sqisign", "registers": "auto"}
FAST = SQISIGN | {
    "device": "xc7a200t",
    "multiplier": "pipelined",
    "scheduler": "list",
    "adders": 4,
    "adder_bits": 328,
    "forwarding": True,
    "queue_depth": 8,
    "parallel_evaluations": 4,
    "overlap": True,
    "inversion": "shallow",
}


def records(path):
    """Each record of a file as a dictionary."""
    blocks = (block.strip() for block in path.read_text().split("\n\n"))
    return [
        {name.strip(): value.strip() for name, _, value in (line.partition("=") for line in lines)}
        for lines in (block.splitlines() for block in blocks if block.startswith("count"))
    ]


def noted(note):
    (record,) = (each for each in records(EDGES) if each["note"].startswith(note))
    return {name: record[name] for name in ("pk", "sm")}


class Verifier:
    """One build for many signatures."""

    def __init__(self, keys):
        design = resolve(keys)
        self.build, self.workload = design.build(), design.workload.workload()

    def __call__(self, inputs):
        """The verdict, the core's own flag, and the cycles of its task."""
        host = Host(self.build, self.workload.program.modulus, "native")
        given = {name: inputs[name] for name in ("pk", "sm") if inputs}
        verdict = self.workload.perform(host, self.workload.inputs(given, Random(0)))["valid"]
        (task,) = host.transactions
        (flag,) = task.port.outputs["valid"]
        return verdict, task.read[flag] == 1, task.run.cycles


@pytest.fixture(scope="module")
def verify():
    return Verifier(FAST)


@pytest.fixture(scope="session")
def folder():
    if "SQISIGN_VECTORS" not in os.environ:
        pytest.fail("set SQISIGN_VECTORS to the folder of the PQCsignKAT_*.rsp and edge_*.rsp")
    return Path(os.environ["SQISIGN_VECTORS"])


def test_level_1_takes_under_300_000_cycles_on_an_artix_7():
    result = isosim.run(**FAST)
    assert result.outputs["valid"] is True
    assert result.verified
    assert result.fits
    assert result.cycles <= 300_000
    assert result.operations["mul"] <= 150_000
    assert any("uncounted" in note for note in result.notes)


@pytest.mark.parametrize("generators", [(2, 3, 5, 7, 11, 13, 17, 19), (2, 3, 5, 7, 0, 0, 0, 0)])
def test_a_bad_kernel_is_caught_by_the_next_step_of_the_chain(generators):
    """The first fails the equation, and the second has zeros. A split would catch either later."""
    state, (walk, _) = NumberState(2**61 - 1), theta.theta_steps(2, None)
    state.store((VALID, *theta.GENERATORS), tuple(map(state.constant, (1, *generators))))
    theta.pass_first_check(state)
    for valid in (1, 0):
        walk.isogeny.derive.body(state)
        assert as_pair(state[VALID]) == (valid, 0)


def test_a_rejection_is_a_result(cli):
    words = [f"--input={name}={value}" for name, value in noted("A_aux = 2").items()]
    done = cli("run", "--set", "workload=sqisign", *words, "--json")
    assert done.exit_code == 0
    assert json.loads(done.stdout)["outputs"] == {"valid": False}


def test_kat_compares_each_verdict(tmp_path):
    assert isosim.kat(EDGES, {"design": FAST}).passed == 6
    (tmp_path / "lie.rsp").write_text(EDGES.read_text().replace("result = 1", "result = 0", 1))
    (failure,) = isosim.kat(tmp_path / "lie.rsp", {"design": FAST}).failures
    assert "wrong valid" in failure


@pytest.mark.parametrize("note", ["A_aux = 2", "matrix zero", "2^100 times", "A_pk^2 has real"])
def test_the_core_itself_rejects_what_the_hash_would_also_catch(verify, note):
    assert verify(noted(note))[:2] == (False, False)


def test_only_a_search_changes_the_cycles(verify):
    *_, usual = verify({})
    assert verify(noted("matrix zero"))[2] == verify(noted("second column negated"))[2] == usual
    assert verify(noted("same response written"))[2] > usual


def test_a_signature_with_a_flipped_top_bit_in_its_matrix_is_valid_too(verify):
    level = parameter_sets()[1]
    last_entry = 2 * level.field_bytes + 3 * level.entry_bytes
    byte, bit = divmod(8 * last_entry + level.entry_bits - 1, 8)
    sm = bytearray(level.example_sm)
    sm[byte] ^= 1 << bit
    assert verify({"pk": level.example_pk, "sm": bytes(sm)})[0] is True


def test_any_bytes_are_a_rejection(verify):
    random, level = Random(1), parameter_sets()[1]
    pk, sm = level.example_pk, level.example_sm
    for inputs in (
        {"pk": b"", "sm": b""},
        {"pk": bytes(level.public_key_bytes), "sm": bytes(level.signature_bytes)},
        {"pk": b"\xff" * level.public_key_bytes, "sm": b"\xff" * level.signature_bytes},
        {"pk": pk, "sm": random.randbytes(300)},
        {"pk": random.randbytes(level.public_key_bytes), "sm": sm},
    ):
        assert verify(inputs)[0] is False


def test_half_of_the_inputs_is_an_error():
    with pytest.raises(isosim.InputError, match="give both pk and sm"):
        isosim.run(**FAST, inputs={"pk": "00"})


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys",
    [
        {"level": 3, "formulas": "shallow", "strategy": "balanced", "queue_depth": 9},
        {"level": 5, "formulas": "cln16", "inversion_unit": True},
        {"machine": "carmela", "registers": None},
        {"machine": "cortex-m4", "registers": None},
    ],
)
def test_the_example_is_accepted(keys):
    result = isosim.run(**{name: value for name, value in (SQISIGN | keys).items() if value})
    assert (result.verified, result.outputs["valid"]) == (True, True)


@pytest.mark.slow
def test_one_export_verifies_a_valid_and_an_invalid_signature_in_verilator(tmp_path):
    isosim.export({"design": FAST}, out=tmp_path)
    for note, is_valid in (("same response written", True), ("2^100 times", False)):
        done = isosim.cosim(tmp_path, inputs=noted(note))
        assert (done.difference, done.outputs["valid"]) == (None, is_valid)


@pytest.mark.nist
@pytest.mark.parametrize("core", [None, "words", "paired"])
@pytest.mark.parametrize(
    "name", ["270_SQIsign_p324_3", "417_SQIsign_p500_27", "549_SQIsign_p664_17"]
)
def test_every_known_answer_is_accepted(folder, name, core):
    design = SQISIGN | FOLDING_CORES.get(core, {})
    assert isosim.kat(folder / f"PQCsignKAT_{name}.rsp", {"design": design}).passed == 100


@pytest.mark.nist
@pytest.mark.parametrize("core", [None, *FOLDING_CORES])
@pytest.mark.parametrize(("level", "name"), [(1, "p324_3"), (5, "p664_17")])
def test_every_changed_signature_gets_its_verdict_from_the_right_side(folder, level, name, core):
    verify = Verifier(SQISIGN | FOLDING_CORES.get(core, {}) | {"level": level})
    changed = records(folder / f"edge_SQIsign_{name}.rsp")
    assert len(changed) >= 35
    for record in changed:
        verdict, core_accepts, _ = verify(record)
        assert verdict == (record["result"] == "1"), record["note"]
        # The host checks lengths, ranges and the sign: R1, R2, R4 and R5. R15 is the hash.
        if record["check"] not in ("R1", "R2", "R4", "R5"):
            assert core_accepts == (record["check"] in ("ok", "R15")), record["note"]
