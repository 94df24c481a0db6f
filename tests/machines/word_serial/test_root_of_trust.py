"""One build of the shipped loadable core, on which its C drivers run four jobs in turn."""

import pytest
import yaml

import isosim
from isosim.rtl.flows.tools import call
from tests.rtl.bus.test_several_drivers import rtl_of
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

void check_record(void) {}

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
  EXPECT(x_crypto_scalarmult(out, scalar, u), 0);
  expect_hex("X25519", "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552", out, 32);
  EXPECT(one_crypto_sign_open_size_t(out, &length, sm1, sizeof sm1, pk1), ISOSIM_NOT_LOADED);
  EXPECT(one_isosim_load_job(), ISOSIM_OK);
  EXPECT(one_crypto_sign_open_size_t(out, &length, sm1, sizeof sm1, pk1), 0);
  EXPECT(isosim_load_job(), ISOSIM_OK);
  EXPECT(crypto_sign_open_size_t(out, &length, sm3, sizeof sm3, pk3), 0);
  EXPECT(p256_isosim_load_job(), ISOSIM_OK);
  EXPECT(p256_crypto_ecdsa_verify(signature, 64, digest, sizeof digest, key, 65), 0);
  digest[0] ^= 1;
  EXPECT(p256_crypto_ecdsa_verify(signature, 64, digest, sizeof digest, key, 65), -1);
  puts("All four jobs ran.");
}
"""


def test_it_verifies_ecdsa_in_half_of_otbns_cycles():
    result = isosim.run(CONFIG)
    assert (result.verified, result.outputs["valid"], result.design["word_bits"]) == (
        True,
        True,
        64,
    )
    assert result.cycles <= 210_000


@pytest.mark.long
def test_one_build_runs_sqisign_at_two_levels_ecdsa_and_x25519(tmp_path):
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
    sources += ["tb/driver_test.c", "tb/api_test.c"]
    printed = call(["make", "--silent", "test-driver", f"C_SOURCES={' '.join(sources)}"], main)
    assert "All four jobs ran." in printed
