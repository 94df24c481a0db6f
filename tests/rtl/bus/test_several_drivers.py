"""Several exports in one system: two cores side by side, and two jobs for one loadable core."""

from pathlib import Path

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import call, make
from tests.front_ends import check_front_ends
from tests.rtl.small_workload import DESIGN, LOADABLE, Small, SmallKeys

STRICT = "cc", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror"
BOTH_CORES = """
#define ISOSIM_LONG_NAMES
#include "first/driver/api.h"
#include "first/driver/isosim_core.h"
#include "second/driver/api.h"
#include "second/driver/isosim_core.h"
uint32_t isosim_read(uint32_t offset) { return offset == ISOSIM_AT_ID ? ISOSIM_ID : 0; }
void isosim_write(uint32_t offset, uint32_t word) { (void)offset, (void)word; }
uint32_t second_isosim_read(uint32_t offset) { return isosim_read(offset); }
void second_isosim_write(uint32_t offset, uint32_t word) { isosim_write(offset, word); }
int main(void) {
  unsigned char bytes[second_crypto_scalarmult_BYTES] = {0};
  return crypto_scalarmult_BYTES != 32 || sizeof bytes != 56 || isosim_wipe() != ISOSIM_OK ||
         second_crypto_scalarmult_base(bytes, bytes) != second_ISOSIM_WRONG_CORE;
}
"""


@pytest.mark.slow
def test_two_cores_build_together(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    options = {"bus": "axi-lite", "overrides": {"multipliers": 2, "radix_bits": 64}}
    isosim.export({"design": {"workload": "x25519"}}, out=first, **options)
    isosim.export({"design": {"workload": "x448"}}, out=second, top="second", **options)
    drivers = list(map(str, tmp_path.glob("*/driver/*.c")))
    (tmp_path / "main.c").write_text(BOTH_CORES)
    call([*STRICT, "main.c", *drivers], tmp_path)
    assert call([str(tmp_path / "a.out")], tmp_path) == ""
    (tmp_path / "main.c").write_text(BOTH_CORES.replace("#define ISOSIM_LONG_NAMES", ""))
    with pytest.raises(ToolError, match="first define ISOSIM_LONG_NAMES"):
        call([*STRICT, "-E", "main.c", "-o", "main.i"], tmp_path)

    # Each memory's own check stops a simulation that finds the other core's file in its place.
    (tmp_path / "rom").mkdir()
    for rom in (*second.glob("rom/*"), *first.glob("rom/*")):
        (tmp_path / "rom" / rom.name).write_text(rom.read_text())
    sources = map(str, tmp_path.glob("*/rtl/*v"))
    call(["iverilog", "-g2012", "-sisogeny_core_ip", "-ssecond_ip", *sources], tmp_path)
    assert call(["vvp", "-n", "a.out"], tmp_path) == ""


def test_the_plain_top_is_verilog_2001(tmp_path):
    isosim.export({"design": DESIGN}, out=tmp_path, bus="axi-lite", top="left")
    call(["iverilog", "-g2001", "-i", "-tnull", "rtl/left_ip.v"], tmp_path)
    with pytest.raises(ToolError):
        call(["iverilog", "-g2001", "-i", "-tnull", "rtl/left_axi_lite.sv"], tmp_path)


class Wider(Small):
    """The same tasks on a prime of three words, whose p + 1 ends in a word of zeros."""

    program = isosim.Program(2**127 - 1, Small.program.tasks)


class WiderKeys(SmallKeys):
    def workload(self):
        return Wider()


IN_TURN = """
#define ISOSIM_LONG_NAMES
#include "isosim_core.h"
#include "../wider/driver/isosim_core.h"
#include "driver_test.h"
#define EXPECT(call, status) if ((call) != (status)) fail("line %d", __LINE__)

void check_record(void) {}

void check_once(void) {
  /* 3^39 is below only the wider prime. */
  uint8_t key[ISOSIM_KEY_BYTES] = {39}, narrow[16] = {1}, wide[32] = {1};
  narrow[ISOSIM_NUMBER_BYTES] = wide[wider_ISOSIM_NUMBER_BYTES] = 3;
  EXPECT(wider_isosim_run(wider_ISOSIM_TASK_POWER, wide, key, wide), wider_ISOSIM_NOT_LOADED);
  EXPECT(wider_isosim_load_job(), ISOSIM_OK);
  EXPECT(isosim_run(ISOSIM_TASK_POWER, narrow, key, narrow), ISOSIM_NOT_LOADED);
  EXPECT(isosim_lock(), ISOSIM_NOT_LOADED);
  EXPECT(wider_isosim_run(wider_ISOSIM_TASK_POWER, wide, key, wide), ISOSIM_OK);
  expect_hex("the wider power", "WIDE", wide, wider_ISOSIM_NUMBER_BYTES);
  EXPECT(isosim_load_job(), ISOSIM_OK);
  EXPECT(isosim_lock(), ISOSIM_OK);
  EXPECT(isosim_run(ISOSIM_TASK_POWER, narrow, key, narrow), ISOSIM_OK);
  expect_hex("the power", "NARROW", narrow, ISOSIM_NUMBER_BYTES);
}
"""


def rtl_of(folder):
    return {path.name: path.read_text() for path in Path(folder).glob("rtl/*")}


@pytest.mark.slow
def test_one_loadable_core_runs_two_jobs_in_turn(tmp_path):
    narrow, wider = tmp_path / "narrow", tmp_path / "wider"
    design = LOADABLE | {"hash_unit": "none"}
    isosim.export({"design": design}, out=narrow, bus="axi-lite")
    design |= {"workload": WiderKeys}
    isosim.export({"design": design}, out=wider, bus="axi-lite", prefix="wider")
    assert rtl_of(narrow) == rtl_of(wider)
    check_front_ends(narrow)
    # The export's own test also hashes on the host, as this core has no unit.
    assert "PASS: the driver passes 14 checks" in make(narrow, "test-driver")

    program = IN_TURN.replace('"WIDE"', f'"{(3**39).to_bytes(16, "little").hex()}"')
    program = program.replace("NARROW", pow(3, 39, 2**61 - 1).to_bytes(8, "little").hex())
    (narrow / "tb/api_test.c").write_text(program.replace("../wider", str(wider)))
    (narrow / "driver/wider.c").write_text(f'#include "{wider}/driver/isosim_core.c"\n')
    sources = "C_SOURCES=driver/isosim_core.c driver/wider.c tb/driver_test.c tb/api_test.c"
    assert "PASS" in call(["make", "--silent", "test-driver", sources], narrow)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"prefix": "p256"}, "give both"), ({"prefix": "p-256", "bus": "axi-lite"}, "use up to 100")],
)
def test_a_prefix_that_cannot_be_had_is_refused(tmp_path, options, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.export({"design": DESIGN}, out=tmp_path, **options)
