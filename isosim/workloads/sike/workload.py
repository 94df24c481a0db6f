"""SIKE (round 3): key generation, encapsulation and decapsulation with implicit rejection."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from random import Random
from typing import NamedTuple

from isosim.algorithms.curves import isogeny_steps as steps
from isosim.algorithms.curves.formula_set import FormulaSet
from isosim.algorithms.curves.variables import BASIS, COEFFICIENT, J_INVARIANT, PASSENGERS
from isosim.algorithms.element import Pair
from isosim.algorithms.inputs import parse_bytes, refuse_unknown_inputs
from isosim.algorithms.primes import Prime
from isosim.algorithms.program import Program, Task
from isosim.algorithms.twins import twin, twin_alone, with_twin
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached, constant
from isosim.errors import CheckError, InfeasibleError, InputError

_TWIN_BASIS = tuple(twin(x) for x in BASIS)


@dataclass(frozen=True)
class Parameters:
    """One of the specification's sets. Names that end in 2 or 3 are for that torsion."""

    name: str
    prime: Prime
    coefficient: int
    message_bytes: int
    key_bits_2: int
    key_bits_3: int
    basis_2: tuple[Pair, ...]
    basis_3: tuple[Pair, ...]

    @property
    def number_bytes(self) -> int:
        """The length of an encoded element of GF(p)."""
        return _bytes_for(self.prime.value.bit_length())

    @property
    def public_key_bytes(self) -> int:
        """The length of three abscissas in GF(p²), uncompressed."""
        return 6 * self.number_bytes

    @property
    def secret_bytes(self) -> int:
        """The part of `sk` before the public key: the rejection seed and the static key."""
        return self.message_bytes + _bytes_for(self.key_bits_3)


def _bytes_for(bits: int) -> int:
    return (bits + 7) // 8


@constant
def parameter_sets() -> tuple[Parameters, ...]:
    """SIKEp434, p503, p610 and p751."""

    def basis(points: Mapping[str, list[str]]) -> tuple[Pair, ...]:
        return tuple((int(points[x.name][0], 16), int(points[x.name][1], 16)) for x in BASIS)

    sets = []
    for name, entry in json.loads((files(__package__) / "parameters.json").read_bytes()).items():
        prime = Prime(entry.pop("e2"), entry.pop("e3"))
        bases = {side: basis(entry[side]) for side in ("basis_2", "basis_3")}
        sets.append(Parameters(name.removeprefix("SIKE"), prime, **entry | bases))
    return tuple(sets)


def parameters_for(prime: Prime) -> Parameters:
    """The set with this prime. Any other prime is infeasible."""
    for parameters in parameter_sets():
        if parameters.prime == prime:
            return parameters
    names = ", ".join(parameters.name for parameters in parameter_sets())
    raise InfeasibleError(f"prime: sike is defined for {names}")


class _Capsule(NamedTuple):
    """A ciphertext, with the message and the shared secret that belong to it."""

    message: bytes | None
    """None if decapsulation rejected the ciphertext."""
    ct: bytes
    ss: bytes

    def outputs(self, prefix: str = "") -> dict[str, Datum]:
        return {prefix + name: data for name, data in self._asdict().items() if data is not None}


@dataclass(frozen=True)
class Sike(Workload):
    """Given `ct`, decapsulation opens it; without a `message`, encapsulation uses what it held."""

    parameters: Parameters
    formulas: FormulaSet
    side_by_side: bool = False
    """Whether encapsulation's two walks, which need nothing of each other, are one task."""

    counted_phases = ("encaps", "decaps")
    varies = False
    hashes = True

    @property
    @cached(16)
    def program(self) -> Program:
        """For each torsion, a task that makes a public key and one that makes a secret."""
        sizes, formulas, prime = self.parameters, self.formulas, self.parameters.prime
        two, three = sizes.basis_2, sizes.basis_3
        tasks = []
        for ell, own, other, bits, side, chain, exponent in (
            (2, two, three, sizes.key_bits_2, formulas.four, steps.power_of_two_chain, prime.e2),
            (3, three, two, sizes.key_bits_3, formulas.three, steps.chain, prime.e3),
        ):
            ladder = formulas.three_point_ladder(bits, False)
            # Where the ladder needs no affine curve, nor does the walk, which saves an inversion.
            from_basis = all(COEFFICIENT not in call.routine.graph.loads for call in ladder)
            recovery = () if from_basis else steps.recover_coefficient()
            public = (
                steps.load_curve(sizes.coefficient),
                steps.load_basis(own),
                *ladder,
                steps.load_passengers(other),
                *chain(side, exponent, PASSENGERS, from_basis),
                *steps.normalize_public_key(),
            )
            shared = (
                *recovery,
                *ladder,
                *chain(side, exponent, (), from_basis),
                *steps.j_invariant(side),
            )
            tasks.append(Task(f"public_{ell}", public, (), BASIS, bits))
            if ell == 2 and self.side_by_side:
                # The twin makes the public key. The first computation carries points unasked.
                both = (
                    *ladder,
                    steps.load_passengers(other),
                    *chain(side, exponent, PASSENGERS, from_basis),
                )
                together = (
                    *map(twin_alone, (steps.load_curve(sizes.coefficient), steps.load_basis(own))),
                    *recovery,
                    *map(with_twin, both),
                    *map(with_twin, steps.j_invariant(side), steps.normalize_public_key()),
                )
                tasks.append(Task("both_2", together, BASIS, (*_TWIN_BASIS, J_INVARIANT), bits))
            else:
                tasks.append(Task(f"shared_{ell}", shared, BASIS, (J_INVARIANT,), bits))
        return Program(prime.value, tuple(tasks))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """`sk` and `message` are drawn if they are missing, but no message beside a `ct`."""
        refuse_unknown_inputs(given, ("sk", "message", "ct"))
        sizes = self.parameters
        seed, message = random.randbytes(sizes.message_bytes), random.randbytes(sizes.message_bytes)
        key = random.getrandbits(sizes.key_bits_3).to_bytes(_bytes_for(sizes.key_bits_3), "little")
        lengths = sizes.secret_bytes, sizes.secret_bytes + sizes.public_key_bytes
        secret = parse_bytes("sk", given.get("sk", seed + key), *lengths)
        if self._static_key(secret) >> sizes.key_bits_3:
            raise InputError(f"input sk: the static key has more than {sizes.key_bits_3} bits")
        inputs: dict[str, Datum] = {"sk": secret}
        if "ct" in given:
            length = sizes.public_key_bytes + sizes.message_bytes
            inputs["ct"] = parse_bytes("ct", given["ct"], length)
        if "message" in given or "ct" not in given:
            inputs["message"] = parse_bytes(
                "message", given.get("message", message), sizes.message_bytes
            )
        return inputs

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Gives the keys, and the `message`, `ct` and `ss` of the decapsulation.

        If encapsulation made another ciphertext, its three outputs follow as `encaps_...`.
        """
        given = inputs["sk"]
        public = self._public_key(runner, "keygen", "public_3", self._static_key(given))
        secret = given[: self.parameters.secret_bytes] + public
        if not secret.startswith(given):
            raise CheckError("the public key inside sk is not the one that its static key gives")
        keys: dict[str, Datum] = {"sk": secret, "pk": public}
        if "ct" in inputs:
            received = self._decapsulate(runner, secret, inputs["ct"])
            # Encapsulation runs even after a rejection, because its cycles are counted.
            held = received.message or bytes(self.parameters.message_bytes)
            sent = self._encapsulate(runner, public, inputs.get("message", held))
        else:
            sent = self._encapsulate(runner, public, inputs["message"])
            received = self._decapsulate(runner, secret, sent.ct)
        if sent == received:
            return keys | sent.outputs()
        if sent.ct == received.ct or sent.message == received.message:
            raise CheckError("encapsulation and decapsulation computed different secrets")
        return keys | received.outputs() | sent.outputs(prefix="encaps_")

    def _encapsulate(self, runner: TaskRunner, public: bytes, message: bytes) -> _Capsule:
        key = self._ephemeral_key(runner, "encaps", message + public)
        if self.side_by_side:
            values = runner.run("encaps", "both_2", self._basis(public), key)
            head = b"".join(self._encode(values[x.name]) for x in _TWIN_BASIS)
        else:
            head = self._public_key(runner, "encaps", "public_2", key)
            values = runner.run("encaps", "shared_2", self._basis(public), key)
        ciphertext = head + self._masked(runner, "encaps", values, message)
        shared = runner.shake256("encaps", message + ciphertext, len(message))
        return _Capsule(message, ciphertext, shared)

    def _decapsulate(self, runner: TaskRunner, secret: bytes, ciphertext: bytes) -> _Capsule:
        sizes = self.parameters
        head, body = ciphertext[: sizes.public_key_bytes], ciphertext[sizes.public_key_bytes :]
        values = runner.run("decaps", "shared_3", self._basis(head), self._static_key(secret))
        message = self._masked(runner, "decaps", values, body)
        key = self._ephemeral_key(runner, "decaps", message + secret[sizes.secret_bytes :])
        honest = self._public_key(runner, "decaps", "public_2", key) == head
        prefix = message if honest else secret[: sizes.message_bytes]
        shared = runner.shake256("decaps", prefix + ciphertext, len(message))
        # What a forged ciphertext opens to depends on the strategy, so it is no output.
        return _Capsule(message if honest else None, ciphertext, shared)

    def _static_key(self, secret: bytes) -> int:
        sizes = self.parameters
        return int.from_bytes(secret[sizes.message_bytes : sizes.secret_bytes], "little")

    def _ephemeral_key(self, runner: TaskRunner, phase: str, data: bytes) -> int:
        bits = self.parameters.key_bits_2
        digest = runner.shake256(phase, data, _bytes_for(bits))
        return int.from_bytes(digest, "little") % (1 << bits)

    def _public_key(self, runner: TaskRunner, phase: str, task: str, key: int) -> bytes:
        values = runner.run(phase, task, {}, key)
        return b"".join(self._encode(values[x.name]) for x in BASIS)

    def _basis(self, public: bytes) -> dict[str, Pair]:
        size, p = self.parameters.number_bytes, self.parameters.prime.value
        encoded = (public[start : start + size] for start in range(0, len(public), size))
        numbers = (int.from_bytes(number, "little") % p for number in encoded)
        return {x.name: (next(numbers), next(numbers)) for x in BASIS}

    def _masked(
        self, runner: TaskRunner, phase: str, values: Mapping[str, Pair], text: bytes
    ) -> bytes:
        """`text` xor the hash of the j-invariant among a task's outputs."""
        pad = runner.shake256(phase, self._encode(values[J_INVARIANT.name]), len(text))
        return bytes(left ^ right for left, right in zip(text, pad, strict=True))

    def _encode(self, value: Pair) -> bytes:
        return b"".join(part.to_bytes(self.parameters.number_bytes, "little") for part in value)
