"""The host's reading of a public key and a signed message. All integers are little-endian."""

from io import BytesIO
from typing import NamedTuple

from isosim.algorithms.element import Pair
from isosim.workloads.sqisign.parameters import Parameters


class Fields(NamedTuple):
    """What the key and the signature hold, each within the range that the core takes."""

    public_curve: Pair
    public_hint: int
    auxiliary_curve: Pair
    matrix: tuple[int, ...]
    """Row by row."""
    challenge: int
    auxiliary_hint: int
    challenge_hint: int
    message: bytes
    is_well_formed: bool
    """If not, the other fields are of no meaning, and the signature is rejected."""


def decode(parameters: Parameters, public_key: bytes, signed_message: bytes) -> Fields:
    """Reads any bytes at all. Those that are missing count as zeros."""
    key, signature = BytesIO(public_key), BytesIO(signed_message)

    def integer(source: BytesIO, size: int) -> int:
        return int.from_bytes(source.read(size), "little")

    public_curve = [integer(key, parameters.field_bytes) for _ in range(2)]
    auxiliary_curve = [integer(signature, parameters.field_bytes) for _ in range(2)]
    matrix = [integer(signature, parameters.entry_bytes) for _ in range(4)]
    modulus, order = parameters.modulus, 1 << parameters.entry_bits
    # Of a matrix and its negative, only the one whose first telling entry is small is allowed.
    telling = next((entry for entry in matrix if entry not in (0, order // 2)), 0)
    is_well_formed = (
        len(public_key) == parameters.public_key_bytes
        and len(signed_message) >= parameters.signature_bytes
        and max(public_curve + auxiliary_curve) < modulus
        and max(matrix) < order
        and telling < order // 2
    )
    return Fields(
        public_curve=(public_curve[0] % modulus, public_curve[1] % modulus),
        public_hint=integer(key, 1),
        auxiliary_curve=(auxiliary_curve[0] % modulus, auxiliary_curve[1] % modulus),
        matrix=tuple(entry % order for entry in matrix),
        challenge=integer(signature, parameters.challenge_bits // 8),
        auxiliary_hint=integer(signature, 1),
        challenge_hint=integer(signature, 1),
        message=signature.read(),
        is_well_formed=is_well_formed,
    )


def encode_curve(parameters: Parameters, coefficient: Pair) -> bytes:
    """The real part, and then the imaginary part."""
    return b"".join(part.to_bytes(parameters.field_bytes, "little") for part in coefficient)
