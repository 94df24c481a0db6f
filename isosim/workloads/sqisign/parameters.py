"""SQIsign's three parameter sets."""

import json
from importlib.resources import files
from typing import NamedTuple

from isosim.algorithms.element import Pair
from isosim.caches import constant


class Parameters(NamedTuple):
    """One security level, over the prime p = cofactor·2^two_power − 1."""

    level: int
    cofactor: int
    two_power: int
    challenge_bits: int
    """λ: the challenge picks an isogeny of degree 2^λ."""
    chain_length: int
    """n: the response is a chain of n (2,2)-isogenies."""
    basis_of_zero: tuple[Pair, ...]
    """x(P) and x(Q) of a basis of the 2^two_power-torsion of the curve A = 0."""
    example_pk: bytes
    example_sm: bytes
    """A valid signature under that key, followed by its message."""

    @property
    def modulus(self) -> int:
        """The prime p."""
        return (self.cofactor << self.two_power) - 1

    @property
    def entry_bits(self) -> int:
        """Of an entry of the signature's matrix, which acts on points of order 2^(n + 2)."""
        return self.chain_length + 2

    @property
    def field_bytes(self) -> int:
        """Of an element of GF(p)."""
        return (self.modulus.bit_length() + 7) // 8

    @property
    def entry_bytes(self) -> int:
        """Of an entry of the matrix."""
        return (self.entry_bits + 7) // 8

    @property
    def public_key_bytes(self) -> int:
        """A curve and a hint."""
        return 2 * self.field_bytes + 1

    @property
    def signature_bytes(self) -> int:
        """A curve, the matrix, the challenge and two hints."""
        return 2 * self.field_bytes + 4 * self.entry_bytes + self.challenge_bits // 8 + 2


@constant
def parameter_sets() -> dict[int, Parameters]:
    """By level."""
    sets = {}
    for entry in json.loads((files(__package__) / "parameters.json").read_bytes())["levels"]:
        basis = tuple((int(real, 16), int(other, 16)) for real, other in entry["basis_of_zero"])
        examples = {name: bytes.fromhex(entry[name]) for name in ("example_pk", "example_sm")}
        sets[entry["level"]] = Parameters(**entry | examples | {"basis_of_zero": basis})
    return sets
