"""SQIsign's C code against isosim's own host, with a stand-in for the core behind both."""

import ctypes
import hashlib
from random import Random

import pytest

import isosim
from isosim.algorithms.workload import TaskRunner
from isosim.rtl.flows.tools import call
from isosim.workloads.sqisign.encoding import encode_curve
from isosim.workloads.sqisign.keys import SqisignKeys
from tests.support import long, slow

REFUSED = -3
STAND_IN = """
#include <string.h>
#include "isosim_core.h"
uint8_t inputs[ISOSIM_TASK_VERIFY_INPUT_BYTES], outputs[ISOSIM_TASK_VERIFY_OUTPUT_BYTES];
uint8_t key[ISOSIM_KEY_BYTES], hashed[1000], digest[32];
int run_status, hash_status;
size_t hashed_size;
int isosim_run(unsigned task, const uint8_t *in, const uint8_t *scalars, uint8_t *out) {
  memcpy(inputs, in, sizeof inputs);
  memcpy(key, scalars, sizeof key);
  memcpy(out, outputs, sizeof outputs);
  return task == ISOSIM_TASK_VERIFY ? run_status : ISOSIM_NO_SUCH_TASK;
}
int isosim_hash_begin(isosim_sponge *sponge) { return sponge->status = hashed_size = 0; }
void isosim_hash_add(isosim_sponge *sponge, const uint8_t *bytes, size_t size) {
  if (sponge->status == ISOSIM_OK) memcpy(hashed + (hashed_size += size) - size, bytes, size);
}
int isosim_hash_finish(isosim_sponge *sponge, uint8_t *out, size_t size) {
  memcpy(out, digest, size);
  return sponge->status == ISOSIM_OK ? hash_status : sponge->status;
}
"""
CALLERS = """
#include <stdio.h>
#include "api.h"
int main(void) {
  unsigned char sm[CRYPTO_BYTES + 2] = {0}, pk[CRYPTO_PUBLICKEYBYTES] = {0}, m[3] = {7, 7, 7};
  unsigned long long nists_length = 1;
  size_t length = 1;
  int status = crypto_sign_open(m, &nists_length, sm, sizeof sm, pk);
  printf("%d %d %d\\n", status, (int)nists_length, m[1]);
  status = crypto_sign_open(m, &length, sm, sizeof sm, pk);
  printf("%d %d %d %d\\n", status, (int)length, m[1], m[2]);
  printf("%d\\n", crypto_sign_verify(sm, CRYPTO_BYTES - 1, m, sizeof m, pk));
  return 0;
}
"""
"""A caller of NIST's interface and one of SQIsign 3.0's, each with a signature that is rejected."""


class Core(TaskRunner):
    """Gives fixed outputs, and remembers what isosim's host sent."""

    def __init__(self, curve, flag):
        self.outputs = {"A": curve, "valid": (flag, 0)}

    def run(self, phase, task, values, key):
        self.values, self.key = values, key
        return self.outputs

    def shake256(self, phase, data, length):
        self.hashed, self.digest = data, hashlib.shake_256(data).digest(length)
        return self.digest


class CHost:
    """`api.c` of one level, linked with the stand-in."""

    def __init__(self, folder, level):
        design = {"workload": "sqisign", "level": level, "multiplier": "pipelined"}
        isosim.export({"design": design | {"registers": "auto"}}, out=folder, bus="axi-lite")
        (folder / "driver/stand_in.c").write_text(STAND_IN)
        strict = "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC"
        call(["cc", *strict, "api.c", "stand_in.c", "-o", "api.so"], folder / "driver")
        self.folder = folder / "driver"
        self.library = ctypes.CDLL(str(folder / "driver/api.so"))
        self.workload = SqisignKeys(level=level).workload()

    def array(self, name, size):
        return (ctypes.c_char * size).in_dll(self.library, name)

    def open(self, pk, sm, core, run_status=0, hash_status=0):
        """The status and the message, which is opened in place."""
        parameters = self.workload.parameters
        outputs = b"".join(encode_curve(parameters, pair) for pair in core.outputs.values())
        self.array("outputs", 3 * parameters.field_bytes).raw = outputs[: -parameters.field_bytes]
        self.array("digest", len(core.digest)).raw = core.digest
        ctypes.c_int.in_dll(self.library, "run_status").value = run_status
        ctypes.c_int.in_dll(self.library, "hash_status").value = hash_status
        text, size = ctypes.create_string_buffer(sm), ctypes.c_ulonglong(1)
        status = self.library.crypto_sign_open(
            text, ctypes.byref(size), text, ctypes.c_ulonglong(len(sm)), pk
        )
        assert status == 0 or text.raw[:-1] == sm
        return status, text.raw[: size.value]


def draw_signature(parameters, random):
    """A key, a signed message and a core. Each part is mostly right, and often at its limit."""
    modulus, order = parameters.modulus, 1 << parameters.entry_bits
    entry_limit = 1 << 8 * parameters.entry_bytes

    def curve():
        limits = 0, modulus - 1, modulus, modulus + 1, modulus - 256, modulus + 256
        parts = (
            random.choice(limits) if random.random() < 0.1 else random.randrange(modulus)
            for _ in range(2)
        )
        return encode_curve(parameters, parts)

    def entry():
        limits = 0, 0, 1, order // 2 - 1, order // 2, order // 2, order // 2 + 1, order - 1, order
        number = random.choice(limits) if random.random() < 0.6 else random.randrange(order)
        return (number % entry_limit).to_bytes(parameters.entry_bytes, "little")

    core = Core((random.randrange(modulus), random.randrange(modulus)), int(random.random() < 0.9))
    pk, message = curve() + random.randbytes(1), random.randbytes(random.choice([0, 1, 300]))
    hashed = b"SQI" + pk + encode_curve(parameters, core.outputs["A"]) + message
    challenge = bytearray(hashlib.shake_256(hashed).digest(parameters.challenge_bits // 8))
    challenge[random.choice([0, -1])] ^= random.random() < 0.1
    sm = curve() + b"".join(entry() for _ in range(4)) + challenge + random.randbytes(2) + message
    return pk, sm[:-1] if random.random() < 0.1 else sm, core


@pytest.mark.parametrize("level", [slow(1), long(3)])
def test_the_c_host_sends_and_decides_what_isosims_host_does(tmp_path, level):
    host, random, accepted = CHost(tmp_path, level), Random(level), 0
    parameters, (task,) = host.workload.parameters, host.workload.program.tasks
    for _ in range(2000):
        pk, sm, core = draw_signature(parameters, random)
        if not host.workload.perform(core, {"pk": pk, "sm": sm})["valid"]:
            assert host.open(pk, sm, core) == (-1, b"")
            continue
        accepted += 1
        assert host.open(pk, sm, core) == (0, sm[parameters.signature_bytes :])
        inputs = b"".join(
            encode_curve(parameters, core.values[variable.name][: variable.degree])
            for variable in task.inputs
        )
        key = core.key.to_bytes((task.key_bits + 31) // 32 * 4, "little")
        for name, expected in (("inputs", inputs), ("key", key), ("hashed", core.hashed)):
            assert host.array(name, len(expected)).raw == expected
        assert ctypes.c_size_t.in_dll(host.library, "hashed_size").value == len(core.hashed)
        # A core that fails never gives a valid signature, even with the right outputs.
        assert host.open(pk, sm, core, run_status=REFUSED) == (REFUSED, b"")
        assert host.open(pk, sm, core, hash_status=REFUSED) == (REFUSED, b"")
    assert 300 < accepted < 1700

    (host.folder / "callers.c").write_text(CALLERS)
    call(["cc", "-c", "api.c", "stand_in.c"], host.folder)
    for compiler in ("cc", "-std=c99"), ("cc", "-std=c11"), ("c++", "-std=c++11"):
        strict = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
        call([*compiler, *strict, "callers.c", "api.o", "stand_in.o"], host.folder)
        assert call([str(host.folder / "a.out")], host.folder) == "-1 0 7\n-1 0 0 7\n-1\n"
