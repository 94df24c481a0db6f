"""A whole verification: one task on the core, and one hash."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves.formula_set import IsogenyFormulas
from isosim.algorithms.inputs import parse_bytes, refuse_unknown_inputs
from isosim.algorithms.program import Call, Program, Task, routine
from isosim.algorithms.state import State
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import InputError
from isosim.workloads.sqisign import matrix
from isosim.workloads.sqisign.bases import challenge_basis_steps, public_and_auxiliary_steps
from isosim.workloads.sqisign.challenge import CANONICAL_STEPS, CHALLENGE, challenge_steps
from isosim.workloads.sqisign.encoding import decode, encode_curve
from isosim.workloads.sqisign.gluing import chain_steps
from isosim.workloads.sqisign.parameters import Parameters
from isosim.workloads.sqisign.variables import (
    AUXILIARY_CURVE,
    CANONICAL,
    CHALLENGE_CURVE,
    PUBLIC_CURVE,
    VALID,
)

VERIFY = "verify"
HASH_PREFIX = b"SQI"


@dataclass(frozen=True)
class SqisignVerification(Workload):
    """From a public key and a signed message to a verdict. `four` walks the challenge's isogeny."""

    parameters: Parameters
    four: IsogenyFormulas

    counted_phases = (VERIFY,)
    hashes = True
    varies = False  # No input is drawn at random.
    notes = (
        "The host does this uncounted: it splits the bytes into numbers, checks their lengths and "
        "ranges and the matrix's sign, recodes the matrix, and compares the hash.",
        "The cycles are the same for all signatures of a level, apart from hashing a longer "
        "message, and from a hint of index 0, which starts a search.",
    )

    @property
    @cached(16)
    def program(self) -> Program:
        """One task, which gives the commitment's curve, and a flag for all its checks."""
        parameters = self.parameters
        challenge_bits, entry_bits = parameters.challenge_bits, parameters.entry_bits
        steps = (
            Call(_accept),
            *public_and_auxiliary_steps(parameters),
            *challenge_steps(challenge_bits, self.four),
            *CANONICAL_STEPS,
            *challenge_basis_steps(parameters),
            *matrix.matrix_steps(entry_bits),
            *chain_steps(parameters.chain_length),
            *CANONICAL_STEPS,
        )
        curves = PUBLIC_CURVE, CHALLENGE_CURVE, AUXILIARY_CURVE
        hints = (part for curve in curves for part in (curve.hint_kind, curve.hint_index))
        inputs = PUBLIC_CURVE.coefficient, AUXILIARY_CURVE.coefficient, *hints
        column_bits = matrix.recoded_bits(entry_bits)
        scalars = {CHALLENGE: challenge_bits, **dict.fromkeys(matrix.SCALARS, column_bits)}
        public = *(variable.name for variable in inputs), *scalars
        task = Task(VERIFY, steps, inputs, (CANONICAL, VALID), scalars=scalars, public=public)
        return Program(parameters.modulus, (task,))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """`pk` and `sm` may be any bytes. Without both, they are a valid example."""
        refuse_unknown_inputs(given, ("pk", "sm"))
        if len(given) == 1:
            raise InputError("inputs: give both pk and sm, or neither for the example")
        given = given or {"pk": self.parameters.example_pk, "sm": self.parameters.example_sm}
        return {name: parse_bytes(name, given[name]) for name in ("pk", "sm")}

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """The core runs even for malformed bytes, so that every input has cycles."""
        parameters, public_key = self.parameters, inputs["pk"]
        fields = decode(parameters, public_key, inputs["sm"])
        scalars = {CHALLENGE: fields.challenge}
        for number, name in enumerate(matrix.SCALARS):
            r, s = fields.matrix[number::2]
            scalars[name] = matrix.recode(r, s, parameters.entry_bits)
        outputs = runner.run(VERIFY, VERIFY, fields.values, self.program.tasks[0].key(**scalars))

        commitment = encode_curve(parameters, outputs[CANONICAL.name])
        hashed = HASH_PREFIX + public_key + commitment + fields.message
        digest = runner.shake256(VERIFY, hashed, parameters.challenge_bits // 8)
        is_match = int.from_bytes(digest, "little") == fields.challenge
        return {"valid": fields.is_well_formed and outputs[VALID.name] == (1, 0) and is_match}


@routine("accept")
def _accept(state: State) -> None:
    state[VALID] = state.constant(1)
