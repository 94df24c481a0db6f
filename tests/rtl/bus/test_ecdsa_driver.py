"""ECDSA's C code against the library `cryptography`, with a simulated core behind it."""

import ctypes

import pytest

import isosim
from isosim.design.point import resolve
from isosim.experiments.evaluation.host import Host
from isosim.rtl.flows.tools import call, make
from tests.support import long, slow
from tests.workloads.ecdsa import cases

REFUSED = -3
RUN = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_uint, *[ctypes.c_void_p] * 3)
STAND_IN = """
#include "isosim_core.h"
int (*stand_in)(unsigned, const uint8_t *, const uint8_t *, uint8_t *);
int isosim_run(unsigned task, const uint8_t *inputs, const uint8_t *key, uint8_t *outputs) {
  return stand_in(task, inputs, key, outputs);
}
"""


class CHost:
    """An export's `api.c`, whose tasks run on the native engine."""

    def __init__(self, folder, keys):
        isosim.export({"design": keys}, out=folder, bus="axi-lite")
        (folder / "driver/stand_in.c").write_text(STAND_IN)
        strict = "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared", "-fPIC"
        call(["cc", *strict, "api.c", "stand_in.c", "-o", "api.so"], folder / "driver")
        self._library, self._run = ctypes.CDLL(str(folder / "driver/api.so")), RUN(self._task)
        address = ctypes.cast(self._run, ctypes.c_void_p).value
        ctypes.c_void_p.in_dll(self._library, "stand_in").value = address
        design = resolve(keys)
        self.curve, build = design.workload.workload().curve, design.build()
        self.ports, self._core = build.image.tasks, Host(build, self.curve.p, "native")
        self.failing_task = None

    def _task(self, number, inputs, key, outputs):
        (name, port), size = list(self.ports.items())[number], cases.size(self.curve)

        def read(address, length):
            return int.from_bytes(ctypes.string_at(address, length), "little")

        values = {each: (read(inputs + at * size, size), 0) for at, each in enumerate(port.inputs)}
        results = self._core.run(
            "all", name, values, read(key, -(-port.key_bits // 8)) if key else 0
        )
        data = b"".join(value.to_bytes(size, "little") for value, _ in results.values())
        ctypes.memmove(outputs, data, len(data))
        return REFUSED if name == self.failing_task else 0

    def verify(self, public_key, digest, signature):
        parts = signature, digest, public_key
        arguments = (each for part in parts for each in (part, ctypes.c_size_t(len(part))))
        return self._library.crypto_ecdsa_verify(*arguments)


@pytest.mark.parametrize(
    "keys",
    [
        slow({"curve": "P-256"}),
        slow({"curve": "P-521", "window_bits": 3}),
        slow({"curve": "P-256", "machine": "word-serial"}),
        long({"curve": "P-224", "window_bits": 5}),
        long({"curve": "P-384", "window_bits": 1}),
    ],
    ids=str,
)
def test_the_c_host_gives_the_librarys_verdicts(tmp_path, keys):
    host = CHost(tmp_path, {"workload": "ecdsa"} | keys)
    accepted, rejected = cases.edges(host.curve)
    drawn = (cases.seeded(host.curve, seed) for seed in range(30))
    for inputs in (*accepted.values(), *rejected.values(), *drawn):
        assert host.verify(**inputs) == (0 if cases.verdict(host.curve, **inputs) else -1), inputs
    # A core that fails never gives a valid signature, even with the right outputs.
    for name in host.ports:
        host.failing_task = name
        assert host.verify(**accepted["small r and s"]) == REFUSED


@pytest.mark.long
def test_the_driver_verifies_through_the_bus(tmp_path):
    design = {"workload": "ecdsa", "multipliers": 2, "registers": "auto"}
    isosim.export({"design": design}, out=tmp_path, bus="axi-lite")
    assert "PASS" in make(tmp_path, "test-driver")
