"""NIST's known-answer files of SIKE.

Decapsulation yields the message, so all three operations are checked without the files' seeds.
"""

from collections.abc import Mapping

from isosim.design.known_answers import AnswerFormat
from isosim.errors import InputError
from isosim.workloads.sike.workload import parameter_sets

_ANSWERS = "pk", "sk", "ct", "ss"
_COMPRESSED_KEY_BYTES = {197: "p434", 225: "p503", 274: "p610", 335: "p751"}
"""The lengths of compressed SIKE's public keys in round 3."""


def _design_keys(vector: Mapping[str, str]) -> dict[str, object]:
    for parameters in parameter_sets():
        if len(vector["pk"]) == 2 * parameters.public_key_bytes:
            return {"workload": "sike", "prime": parameters.name}
    names = ", ".join(f"SIKE{parameters.name}" for parameters in parameter_sets())
    advice = f"compressed SIKE is not modelled, so give an uncompressed file of {names}"
    length = len(vector["pk"]) // 2
    if length in _COMPRESSED_KEY_BYTES:
        raise InputError(f"this is SIKE{_COMPRESSED_KEY_BYTES[length]}_compressed; {advice}")
    raise InputError(f"a pk of {length} bytes belongs to no known parameter set; {advice}")


def _expected(vector: Mapping[str, str]) -> dict[str, bytes]:
    return {name: bytes.fromhex(vector[name]) for name in _ANSWERS}


FORMAT = AnswerFormat(("sk", "ct"), _ANSWERS, _design_keys, _expected)
