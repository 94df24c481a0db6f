"""One build of the shipped loadable core, on which its C drivers run four jobs in turn."""

import json
import re

import pytest
import yaml

import isosim
from isosim.rtl.flows.tools import call
from tests.rtl.bus.test_several_drivers import rtl_of
from tests.rtl.bus.test_wrapper import plant
from tests.support import ROOT

CONFIG = ROOT / "configs/best/ecdsa-loadable.yaml"
# The first has no prefix, and its export is built. It takes longest, so its test is patient enough.
JOBS = {
    None: {"workload": "sqisign", "level": 3},
    "one": {"workload": "sqisign", "level": 1},
    "p256": {"workload": "ecdsa", "curve": "P-256"},
    "x": {"workload": "x25519"},
}
IN_TURN = """
#define ISOSIM_LONG_NAMES
#include <stdio.h>
#include "driver_test.h"
#include "api.h"
%(includes)s
#define EXPECT(call, status) if ((call) != (status)) fail("line %%d", __LINE__)
#define BYTES(name, hex) uint8_t name[sizeof hex / 2]; parse_hex(#name, hex, name, sizeof name)

/* Every job is loaded, and the first so many are run. */
static unsigned long runs;

void check_record(void) { runs = number_field("runs"); }

void check_once(void) {
  BYTES(pk3, "%(None.pk)s"); BYTES(sm3, "%(None.sm)s");
  BYTES(pk1, "%(one.pk)s"); BYTES(sm1, "%(one.sm)s");
  BYTES(key, "%(p256.public_key)s"); BYTES(digest, "%(p256.digest)s");
  BYTES(signature, "%(p256.signature)s");
  /* RFC 7748, section 5.2 */
  BYTES(scalar, "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4");
  BYTES(u, "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c");
  uint8_t out[1024];
  size_t length;

  EXPECT(x_isosim_load_job(), ISOSIM_OK);
  if (runs >= 1) {
    EXPECT(x_crypto_scalarmult(out, scalar, u), 0);
    expect_hex("key", "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552", out, 32);
    EXPECT(one_crypto_sign_open_size_t(out, &length, sm1, sizeof sm1, pk1), ISOSIM_NOT_LOADED);
  }
  EXPECT(one_isosim_load_job(), ISOSIM_OK);
  if (runs >= 2) EXPECT(one_crypto_sign_open_size_t(out, &length, sm1, sizeof sm1, pk1), 0);
  EXPECT(isosim_load_job(), ISOSIM_OK);
  if (runs >= 3) EXPECT(crypto_sign_open_size_t(out, &length, sm3, sizeof sm3, pk3), 0);
  EXPECT(p256_isosim_load_job(), ISOSIM_OK);
  if (runs >= 4) {
    EXPECT(p256_crypto_ecdsa_verify(signature, 64, digest, sizeof digest, key, 65), 0);
    digest[0] ^= 1;
    EXPECT(p256_crypto_ecdsa_verify(signature, 64, digest, sizeof digest, key, 65), -1);
  }
  EXPECT(x_isosim_load_job(), ISOSIM_OK);
  printf("%%lu jobs ran.\\n", runs);
}
"""
WRAPPER = "isogeny_core_axi_lite"
RAMS = {f"u_core.u_{side}_memory.g_block.registers" for side in ("left", "right")}
BUFFERS = {f"u_core.u_datapath.g_buffer[{number}].u_buffer.bits_q" for number in range(3)}
KECCAK = {"u_core.u_keccak.u_memory.registers", "u_core.u_keccak.sum_q"}
# What tells only how far the last program came. These hold no operand, and no bit of a key.
POSITIONS = {
    *("u_core.instruction", "u_core.u_program_memory.word_o"),
    *("u_core.stored_step", "u_core.u_strategy_memory.word_o"),
    *("u_task_table_memory.word_o", "u_entry_table_memory.word_o"),
    *(f"u_core.u_sequencer.{name}" for name in ("calls_q", "next_step_q", "next_word_q")),
    *(f"u_core.u_keccak.{name}" for name in ("round_q", "constant_bits_q")),
    *(f"u_guard.{name}" for name in ("cycles_q", "task_q", "entry_o", "key_words_q", "word_q")),
}


def test_it_verifies_ecdsa_in_half_of_otbns_cycles():
    result = isosim.run(CONFIG)
    assert (result.verified, result.outputs["valid"], result.design["word_bits"]) == (
        True,
        True,
        64,
    )
    assert result.cycles <= 210_000


def export_jobs(tmp_path):
    """The first job's export, with a test of every job's driver, and the C sources of that."""
    core, main = yaml.safe_load(CONFIG.read_text())["design"], tmp_path / "None"
    del core["curve"]
    core["device"] = "lfe5u-85f"  # Its product is one operator, which Verilator runs far faster.
    texts, sources = {"includes": ""}, ["driver/isosim_core.c", "driver/api.c"]
    for prefix, job in JOBS.items():
        folder = tmp_path / str(prefix)
        written = isosim.export({"design": core | job}, out=folder, bus="axi-lite", prefix=prefix)
        assert rtl_of(folder) == rtl_of(main)
        texts |= {
            f"{prefix}.{name}": text for name, text in written.result.as_dict()["inputs"].items()
        }
        for name in ("isosim_core", "api") if prefix else ():
            texts["includes"] += f'#include "{folder}/driver/{name}.h"\n'
            (main / f"driver/{prefix}_{name}.c").write_text(
                f'#include "{folder}/driver/{name}.c"\n'
            )
            sources.append(f"driver/{prefix}_{name}.c")
    (main / "tb/api_test.c").write_text(IN_TURN % texts)
    return main, [*sources, "tb/driver_test.c", "tb/api_test.c"]


def watch(export):
    """Has the wrapper print every flip-flop and every word of a RAM as a load begins and ends.

    Yosys lists them, so that none can be forgotten.
    """
    files = " ".join(f"rtl/{path.name}" for path in export.glob("rtl/*.sv"))
    script = f"read_verilog -sv -defer {files}; hierarchy -top {WRAPPER}; proc; flatten"
    script += "; tee -o registers.txt select -list t:$dff %co:+[Q] w:* %i; write_json flat.json"
    call(["yosys", "-q", "-p", script], export)
    listed = (line.partition("/")[2] for line in (export / "registers.txt").read_text().split())
    lines = [f'$display("held {name} %h", {name});' for name in listed if "$" not in name]
    memories = json.loads((export / "flat.json").read_bytes())["modules"][WRAPPER]["memories"]
    for name, memory in memories.items():
        if "$" not in name:
            loop = f"for (int at = 0; at < {memory['size']}; at++)"
            lines.append(f'{loop} $display("held {name}@%0d %h", at, {name}[at]);')
    block = "\n".join(['$display("snapshot");', *lines])
    when = "always @(posedge aclk) if (u_guard.begins_job || u_guard.ends_job)"
    plant(export / f"rtl/{WRAPPER}.sv", "endmodule", f"{when} begin\n{block}\nend\nendmodule")


def traces_of_runs(export, sources, runs):
    """The registers and RAMs in which so many jobs show, before and after the load that follows.

    A core that was given the same loads, and never an input or a key, is the reference.
    """
    watch(export)
    call(["make", "--silent", "build/driver_test", f"C_SOURCES={' '.join(sources)}"], export)

    def snapshots(count):
        (export / "runs.txt").write_text(f"runs = {count}\n")
        printed = call([str(export / "build/driver_test"), "runs.txt"], export)
        assert f"{count} jobs ran." in printed
        # The first two loads come before any job has run.
        parts = printed.split("snapshot")[5 : 5 + 2 * runs]
        return [dict(re.findall(r"held (\S+) (\S+)", part)) for part in parts]

    differences = [
        {name.partition("@")[0] for name in used if used[name] != unused[name]}
        for used, unused in zip(snapshots(runs), snapshots(0), strict=True)
    ]
    return differences[::2], differences[1::2]


@pytest.mark.long
def test_one_build_runs_four_jobs_and_each_load_leaves_nothing_of_the_last(tmp_path):
    before, after = traces_of_runs(*export_jobs(tmp_path), runs=4)
    # X25519's driver erases the core by itself. The verifiers leave that to the next load.
    assert all(places >= RAMS for places in before[1:])
    assert all(places >= BUFFERS | KECCAK for places in before[1:3])
    assert [places - POSITIONS for places in after] == [set()] * 4


@pytest.mark.long
def test_what_a_faulty_erasure_leaves_is_found(tmp_path):
    export, sources = export_jobs(tmp_path)
    for module, right, wrong in (
        ("eraser", "stage_q == Key ? 3'd", "stage_q == Idle ? 3'd"),
        ("serial_datapath", "clear_i(CLEARS && rst_i", "clear_i(CLEARS && rst_i && number < 2"),
        ("keccak", "{word_o, sum_q, earlier_sum_q, top_bit_q} <=", "{word_o, sum_q, top_bit_q} <="),
    ):
        plant(export / f"rtl/isosim_{module}.sv", right, wrong)
    _, (after_x25519, after_sqisign) = traces_of_runs(export, sources, runs=2)
    assert after_x25519 - POSITIONS == {*RAMS, "u_core.u_datapath.g_buffer[2].u_buffer.bits_q"}
    assert "u_core.u_keccak.earlier_sum_q" in after_sqisign
