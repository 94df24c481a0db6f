"""The host's reading of a public key and a signed message. All integers are little-endian."""

from io import BytesIO
from typing import NamedTuple

from isosim.algorithms.element import Pair
from isosim.workloads.sqisign.parameters import Parameters
from isosim.workloads.sqisign.variables import AUXILIARY_CURVE, CHALLENGE_CURVE, PUBLIC_CURVE


class Fields(NamedTuple):
    """What the key and the signature hold, each within the range that the core takes."""

    values: dict[str, Pair]
    """The two curves' coefficients and the three hints, by the names of the task's inputs."""
    matrix: tuple[int, ...]
    """Row by row."""
    challenge: int
    message: bytes
    is_well_formed: bool
    """If not, the other fields are of no meaning, and the signature is rejected."""


def decode(parameters: Parameters, public_key: bytes, signed_message: bytes) -> Fields:
    """Reads any bytes at all. Those that are missing count as zeros."""
    key, signature = BytesIO(public_key), BytesIO(signed_message)

    def integer(source: BytesIO, size: int) -> int:
        return int.from_bytes(source.read(size), "little")

    public = [integer(key, parameters.field_bytes) for _ in range(2)]
    auxiliary = [integer(signature, parameters.field_bytes) for _ in range(2)]
    matrix = [integer(signature, parameters.entry_bytes) for _ in range(4)]
    challenge = integer(signature, parameters.challenge_bits // 8)
    modulus, order = parameters.modulus, 1 << parameters.entry_bits
    # Of a matrix and its negative, only the one whose first telling entry is small is allowed.
    telling = next((entry for entry in matrix if entry not in (0, order // 2)), 0)
    is_well_formed = (
        len(public_key) == parameters.public_key_bytes
        and len(signed_message) >= parameters.signature_bytes
        and max(public + auxiliary) < modulus
        and max(matrix) < order
        and telling < order // 2
    )
    values = {
        PUBLIC_CURVE.coefficient.name: (public[0] % modulus, public[1] % modulus),
        AUXILIARY_CURVE.coefficient.name: (auxiliary[0] % modulus, auxiliary[1] % modulus),
    }
    hints = (PUBLIC_CURVE, key), (AUXILIARY_CURVE, signature), (CHALLENGE_CURVE, signature)
    for curve, source in hints:
        index, kind = divmod(integer(source, 1), 2)
        values |= {curve.hint_kind.name: (kind, 0), curve.hint_index.name: (index, 0)}
    entries = tuple(entry % order for entry in matrix)
    return Fields(values, entries, challenge, signature.read(), is_well_formed)


def encode_curve(parameters: Parameters, coefficient: Pair) -> bytes:
    """The real part, and then the imaginary part."""
    return b"".join(part.to_bytes(parameters.field_bytes, "little") for part in coefficient)
