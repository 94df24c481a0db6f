"""The NIST prime curves."""

import json
from collections.abc import Mapping
from importlib.resources import files
from typing import Literal, NamedTuple, TypeAlias

from isosim.algorithms.curves.weierstrass import WeierstrassPoint, add_minus3, double_minus3
from isosim.algorithms.element import Pair
from isosim.algorithms.number import Number, as_pair
from isosim.caches import cached, constant

CurveName: TypeAlias = Literal["P-224", "P-256", "P-384", "P-521"]


class NistCurve(NamedTuple):
    """y² = x³ − 3x + b modulo p, of prime order, with the generator (x, y)."""

    name: str
    p: int
    b: int
    order: int
    x: int
    y: int

    @cached(64)
    def multiple_of_generator(self, scalar: int) -> Pair:
        """Its (x, y), for constants and examples. The scalar is from 1 to the order − 1."""
        x, y, one = (Number.of((value, 0), self.p) for value in (self.x, self.y, 1))
        point = generator = WeierstrassPoint(x, y, one)
        for bit in f"{scalar:b}"[1:]:
            point = double_minus3(point, self.b)
            point = add_minus3(point, generator, self.b) if bit == "1" else point
        inverse = point.z.invert()
        return as_pair(point.x * inverse)[0], as_pair(point.y * inverse)[0]


@constant
def nist_curves() -> Mapping[str, NistCurve]:
    """FIPS 186-4, appendix D.1.2."""
    curves = json.loads((files(__package__) / "nist-curves.json").read_bytes())
    return {
        name: NistCurve(name, **{part: int(value, 16) for part, value in values.items()})
        for name, values in curves.items()
    }
