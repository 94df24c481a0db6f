"""The C driver, through the bus of the Verilator model, and the option that asks for it."""

import ctypes
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import call, make
from tests.rtl.small_workload import DESIGN, LOW, Small, SmallKeys

SIKE = {"workload": "sike", "prime": "p434", "multipliers": 4, "radix_bits": 32}
SQISIGN = {"workload": "sqisign", "multiplier": "pipelined", "adders": 2}
FOLDING = {"multiplier": "folding", "multiplier_interval": 8, "registers": "auto"}
WORDS = FOLDING | {"word": "fp2", "multiplier_interval": 2}


def export(design, folder):
    return isosim.export({"design": design}, out=folder, bus="axi-lite").result


def computation(printed):
    """The first column of each call's cycles."""
    return [int(cycles) for cycles in re.findall(r"^\w+ +(\d+) +\d+ +\d+$", printed, re.MULTILINE)]


@pytest.mark.slow
def test_the_general_calls_take_the_cycles_of_run_and_the_test_can_fail(tmp_path):
    folder = tmp_path / "a core"
    result = export(DESIGN, folder)
    printed = make(folder, "test-driver")
    assert "PASS" in printed
    assert sum(computation(printed)) == result.cycles

    answers = (folder / "tb/answers.txt").read_text()
    for field, message in (("outputs", "of outputs"), ("digest", "of digest"), ("cycles", "for")):
        first = re.search(f"{field} = (.)", answers)
        other = "1" if first[1] != "1" else "2"
        (folder / "tb/answers.txt").write_text(answers.replace(first[0], f"{field} = {other}", 1))
        with pytest.raises(ToolError, match=f"FAIL.* {message} "):
            make(folder, "test-driver")
    (folder / "tb/answers.txt").write_text("# nothing\n")
    with pytest.raises(ToolError, match="has no record"):
        make(folder, "test-driver")


@pytest.mark.slow
@pytest.mark.parametrize("core", [{"multipliers": 2}, FOLDING | {"guard_bits": 1}])
def test_x25519_passes_the_vector_of_rfc_7748(core, tmp_path):
    result = export({"workload": "x25519", **core}, tmp_path)
    printed = make(tmp_path, "test-driver")
    assert "PASS" in printed
    assert computation(printed) == [result.cycles] * 3


@pytest.mark.long
@pytest.mark.parametrize(
    "design", [SQISIGN, {"workload": "sqisign", "hash_unit": "serial", **WORDS}]
)
def test_sqisign_accepts_its_example_and_rejects_another_message(design, tmp_path):
    result = export(design, tmp_path)
    printed = make(tmp_path, "test-driver")
    assert "PASS" in printed
    # The last signature is too short, and never reaches the core.
    assert computation(printed) == [*[result.cycles] * 3, 0]


@pytest.mark.long
def test_sike_agrees_with_the_simulator_on_two_pipelines(tmp_path):
    result = export({"workload": "sike", "prime": "p434", **WORDS, "pipelines": 2}, tmp_path)
    printed = make(tmp_path, "test-driver")
    assert "PASS" in printed
    assert sum(computation(printed)[1:3]) == result.cycles


@isosim.routine("double")
def double(state):
    state[LOW] = state[LOW] + state[LOW]


class Doubling(Small):
    """Its output lies between p and 2p, and so has the highest bit of a 32-bit register."""

    hashes = False
    program = isosim.Program(
        2**31 - 1, (isosim.Task("double", (isosim.Call(double),), (LOW,), (LOW,)),)
    )

    def perform(self, runner, inputs):
        return runner.run("all", "double", {"low": (self.program.modulus - 1, 0)}, 0)


class DoublingKeys(SmallKeys):
    def workload(self):
        return Doubling()


@pytest.mark.slow
def test_an_output_that_fills_its_words_is_not_taken_for_negative(tmp_path):
    export({"workload": DoublingKeys, "multiplier": "folding"}, tmp_path)
    assert "expect 0 fffffffc" in (tmp_path / "tb/stimulus.txt").read_text()
    assert "PASS" in make(tmp_path, "test-driver")


@pytest.mark.nist
@pytest.mark.parametrize("keys", [{}, {"side_by_side": True, "registers": "auto"}])
def test_sike_gives_nists_known_answers(tmp_path, nist_files, keys):
    result = export(SIKE | keys, tmp_path)
    options = f"ANSWERS={nist_files['p434']}", "RECORDS=2"
    printed = call(["make", "--silent", "test-driver", *options], tmp_path)
    assert "PASS: the driver passes 17 checks on 2 records" in printed
    _, encapsulation, decapsulation, *_ = computation(printed)
    assert encapsulation + decapsulation == result.cycles


NO_CORE = """
#include "api.h"
#include "isosim_core.h"
uint32_t isosim_read(uint32_t offset) { return offset == ISOSIM_AT_ID ? ID : FLAG; }
void isosim_write(uint32_t offset, uint32_t word) { (void)offset, (void)word; }
int main(void) {
  unsigned char scalar[56] = {1}, result[56] = {1};
  return crypto_scalarmult_base(result, scalar) != STATUS || result[0] != 0 ||
         isosim_erase() != STATUS;
}
"""


def test_the_driver_is_strict_c99_and_reports_a_core_that_fails(tmp_path):
    export({"workload": "x448", "multipliers": 2}, tmp_path)
    (tmp_path / "driver/main.c").write_text(NO_CORE)
    strict = "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"
    compiler = "cc", *strict, "api.c", "isosim_core.c", "main.c"
    for identity, flag, status in (
        ("0", "REFUSED", "WRONG_CORE"),
        ("ISOSIM_ID", "REFUSED", "REFUSED"),
        ("ISOSIM_ID", "RESET", "REFUSED"),
    ):
        macros = f"-DID={identity}", f"-DFLAG=ISOSIM_FLAG_{flag}", f"-DSTATUS=ISOSIM_{status}"
        call([*compiler, *macros], tmp_path / "driver")
        assert call([str(tmp_path / "driver/a.out")], tmp_path) == ""


WIRES = """
#include "isosim_core.h"
uint32_t given[8], returned[8], at;
uint32_t isosim_read(uint32_t offset) {
  return offset == ISOSIM_AT_OUTPUT ? returned[at++] : offset == ISOSIM_AT_ID ? ISOSIM_ID : 0;
}
void isosim_write(uint32_t offset, uint32_t word) {
  if (offset == ISOSIM_AT_CONTROL) at = 0;
  if (offset == ISOSIM_AT_INPUT) given[at++] = word;
}
"""


@pytest.mark.parametrize("modulus", [263, 2**64 - 189])
def test_the_driver_reduces_any_input_and_any_output_below_twice_the_prime(modulus, tmp_path):
    class Keys(SmallKeys):
        def workload(self):
            workload = Doubling()
            workload.program = replace(Doubling.program, modulus=modulus)
            return workload

    export({"workload": Keys, "multipliers": 2}, tmp_path)
    (tmp_path / "driver/wires.c").write_text(WIRES)
    call(["cc", "-shared", "-fPIC", "isosim_core.c", "wires.c"], tmp_path / "driver")
    library, size = ctypes.CDLL(str(tmp_path / "driver/a.out")), (modulus.bit_length() + 7) // 8
    given, returned = ((ctypes.c_char * 32).in_dll(library, name) for name in ("given", "returned"))
    edges = [0, modulus - 1, modulus, modulus + 1, 256**size - 1]
    for number in edges + [Random(seed).getrandbits(8 * size) for seed in range(500)]:
        text, output = (
            ctypes.create_string_buffer(number.to_bytes(size, "little")),
            number % (2 * modulus),
        )
        returned.raw = output.to_bytes(32, "little")
        assert library.isosim_run(0, text, None, text) == 0
        assert int.from_bytes(given.raw, "little") == number % modulus
        assert int.from_bytes(text.raw, "little") == output % modulus


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--bus", "wishbone"], "bus: expected axi-lite"),
        (["--bus", "axi-lite", "--image-only"], "give one of them"),
        (["--bus", "axi-lite", "--set", "machine=cortex-m4"], "no Verilog to put on a bus"),
        (["--bus", "axi-lite", "--set", "workload=x25519", "--top", "isosim"], "wrapper's name"),
    ],
)
def test_a_bus_that_cannot_be_had_is_refused(cli, options, message):
    done = cli("export", *options, "--out", "core")
    assert (done.exit_code, Path("core").exists()) == (2, False)
    assert message in done.stderr


class Twins(Small):
    """Two of its tasks have names that C cannot tell apart."""

    program = replace(
        Small.program,
        tasks=(*Small.program.tasks, replace(Small.program.tasks[1], name="scale*it")),
    )


class TwinKeys(SmallKeys):
    def workload(self):
        return Twins()


def test_names_that_collide_in_c_are_refused(tmp_path):
    with pytest.raises(isosim.InputError, match="ISOSIM_TASK_SCALE_IT in C"):
        export(DESIGN | {"workload": TwinKeys}, tmp_path)
