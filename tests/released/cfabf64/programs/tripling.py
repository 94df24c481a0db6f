# tripling.py
from dataclasses import replace

import isosim


def triple(point, curve):
    """[3]P as [2]P + P, on the curve (A+2C : A-2C). Costs 8M + 4S."""
    a_plus, a_minus = curve
    plus, minus = point.x + point.z, point.x - point.z
    high, low = plus.square(), minus.square()
    scaled, cross = (a_plus - a_minus) * low, high - low
    x, z = scaled * high, (scaled + a_plus * cross) * cross
    left, right = plus * (x - z), minus * (x + z)
    return isosim.Point(point.z * (left + right).square(), point.x * (left - right).square())


sike = isosim.lookup("formulas", "sike")
FORMULAS = replace(sike, three=replace(sike.three, multiply=triple))
