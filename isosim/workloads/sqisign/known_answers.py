"""NIST's known-answer files of SQIsign, in which every signature is valid.

A record may also have a `result`: 1 if it must be accepted, and 0 if it must be rejected.
"""

from collections.abc import Mapping

from isosim.design.known_answers import AnswerFormat
from isosim.errors import InputError
from isosim.workloads.sqisign.parameters import parameter_sets


def _design_keys(vector: Mapping[str, str]) -> dict[str, object]:
    levels = {each.public_key_bytes: level for level, each in parameter_sets().items()}
    length = len(vector["pk"]) // 2
    if length not in levels:
        raise InputError(
            f"a pk of {length} bytes belongs to no level of SQIsign in round 3, "
            f"whose keys have {', '.join(map(str, levels))} bytes; earlier rounds are not modelled"
        )
    return {"workload": "sqisign", "level": levels[length]}


def _expected(vector: Mapping[str, str]) -> dict[str, bool]:
    result = vector.get("result", "1")
    if result not in ("0", "1"):
        raise InputError(f"result is 1 for a valid signature and 0 for any other, not {result!r}")
    return {"valid": result == "1"}


FORMAT = AnswerFormat(
    inputs=("pk", "sm"),
    answers=(),
    design_keys=_design_keys,
    expected=_expected,
    other_fields=("sk", "mlen", "msg", "smlen", "result", "check", "note"),
)
