"""NIST's known-answer files of SIKE.

Decapsulation yields the message, so all three operations are checked without the files' seeds.
"""

from collections.abc import Mapping

from isosim.design.known_answers import AnswerFormat
from isosim.errors import InputError
from isosim.workloads.sike.workload import parameter_sets


def _design_keys(vector: Mapping[str, str]) -> dict[str, object]:
    for parameters in parameter_sets():
        if len(vector["pk"]) == 2 * parameters.public_key_bytes:
            return {"workload": "sike", "prime": parameters.name}
    names = ", ".join(f"SIKE{parameters.name}" for parameters in parameter_sets())
    raise InputError(f"pk is not as long as that of {names}")


FORMAT = AnswerFormat(("sk", "ct"), ("pk", "sk", "ct", "ss"), _design_keys)
