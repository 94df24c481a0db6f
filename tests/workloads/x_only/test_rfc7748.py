"""X25519 and X448 against RFC 7748's vectors and against the library `cryptography`."""

from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric import x448, x25519

import isosim
from tests.support import FOLDING_CORES

PRIMES = {"x25519": 2**255 - 19, "x448": 2**448 - 2**224 - 1}
LENGTHS = {"x25519": 32, "x448": 56}
LIBRARY = {
    "x25519": (x25519.X25519PrivateKey, x25519.X25519PublicKey),
    "x448": (x448.X448PrivateKey, x448.X448PublicKey),
}
# RFC 7748, section 5.2: a scalar, u and the result. The second u of X25519 has its top bit set.
VECTORS = [
    (
        "x25519",
        "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
        "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
    ),
    (
        "x25519",
        "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
        "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
    ),
    (
        "x448",
        "3d262fddf9ec8e88495266fea19a34d28882acef045104d0d1aae121700a779c984c24f8cdd78fbf"
        "f44943eba368f54b29259a4f1c600ad3",
        "06fce640fa3487bfda5f6cf2d5263f8aad88334cbd07437f020f08f9814dc031ddbdc38c19c6da25"
        "83fa5429db94ada18aa7a7fb4ef8a086",
        "ce3e4ff95a60dc6697da1db1d85e6afbdf79b50a2412d7546d5f239fe14fbaadeb445fc66a01b077"
        "9d98223961111e21766282f73dd96b6f",
    ),
]
ORDER_8 = (
    0xB8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0,
    0x57119FD0DD4E22D8868E1C58C45C44045BEF839C55B1D0B1248C50A3BC959C5F,
)
MACHINES = [
    {"machine": "systolic"},
    {"multiplier": "pipelined", "multiplier_interval": 4, "inversion_unit": True},
    {"machine": "carmela"},
    {"machine": "word-serial"},
    {"machine": "cortex-m4"},
]


def library(workload, scalar, u):
    private, public = LIBRARY[workload]
    try:
        return private.from_private_bytes(scalar).exchange(public.from_public_bytes(u)).hex()
    except ValueError:  # It refuses to return the zeros that a point of small order gives.
        return "00" * LENGTHS[workload]


def odd_inputs(workload):
    """(u, whether it has small order): those, and values that are not reduced."""
    p, length = PRIMES[workload], LENGTHS[workload]
    small = [0, 1, p - 1, p, p + 1, *(ORDER_8 if workload == "x25519" else ())]
    values = [*((u, True) for u in small), (p + 9, False), (256**length - 1, False)]
    return [(u.to_bytes(length, "little"), is_small) for u, is_small in values]


@pytest.mark.parametrize("keys", MACHINES, ids=lambda keys: next(iter(keys.values())))
@pytest.mark.parametrize(("workload", "scalar", "u", "result"), VECTORS, ids=["1", "2", "448"])
def test_the_rfcs_vectors(keys, workload, scalar, u, result):
    ours = isosim.run(workload=workload, inputs={"scalar": scalar, "u": u}, **keys)
    assert (ours.verified, ours.outputs) == (True, {"result": result})


@pytest.mark.parametrize("core", FOLDING_CORES)
def test_a_folding_core_takes_those_and_the_odd_inputs(core):
    for workload, scalar, u, result in VECTORS:
        cases = {u: result}
        for odd, _ in odd_inputs(workload):
            cases[odd.hex()] = library(workload, bytes.fromhex(scalar), odd)
        for given, expected in cases.items():
            inputs = {"scalar": scalar, "u": given}
            ours = isosim.run(workload=workload, inputs=inputs, **FOLDING_CORES[core])
            assert ours.outputs == {"result": expected}


@pytest.mark.parametrize("keys", MACHINES[:3], ids=lambda keys: next(iter(keys.values())))
@pytest.mark.parametrize("workload", PRIMES)
def test_odd_and_random_inputs_give_the_librarys_result_in_the_same_cycles(workload, keys):
    random, length, cycles = Random(7748), LENGTHS[workload], set()
    for u, is_small in [*odd_inputs(workload), (random.randbytes(length), False)]:
        scalar = random.randbytes(length)
        ours = isosim.run(workload=workload, inputs={"scalar": scalar, "u": u}, **keys)
        assert ours.outputs["result"] == library(workload, scalar, u)
        assert (int(ours.outputs["result"], 16) == 0) == is_small
        cycles.add(ours.cycles)
    assert len(cycles) == 1


def test_without_u_it_makes_a_public_key():
    ours = isosim.run(workload="x25519")
    private = x25519.X25519PrivateKey.from_private_bytes(bytes.fromhex(ours.inputs["scalar"]))
    assert ours.outputs["result"] == private.public_key().public_bytes_raw().hex()


@pytest.mark.parametrize(
    ("inputs", "message"),
    [({"u": "09"}, "expected 32 bytes, not 1"), ({"key": "00"}, "takes scalar, u")],
)
def test_bad_input_is_refused(inputs, message):
    with pytest.raises(isosim.InputError, match=message):
        isosim.run(workload="x25519", inputs=inputs)


@pytest.mark.long
@pytest.mark.parametrize(
    ("workload", "keys"),
    [
        ("x25519", {"multipliers": 2, "radix_bits": 17}),
        ("x25519", {"multiplier": "pipelined", "multiplier_interval": 3, "karatsuba_levels": 1}),
        ("x448", {"multiplier": "pipelined", "multiplier_interval": 9, "forwarding": True}),
    ],
)
def test_verilator_gives_them_too(workload, keys, tmp_path):
    isosim.export({"design": {"workload": workload, **keys}}, out=tmp_path)
    _, scalar, first_u, _ = next(vector for vector in VECTORS if vector[0] == workload)
    for u in [bytes.fromhex(first_u), *(u for u, _ in odd_inputs(workload))]:
        verilog = isosim.cosim(tmp_path, inputs={"scalar": scalar, "u": u})
        assert verilog.outputs == {"result": library(workload, bytes.fromhex(scalar), u)}
