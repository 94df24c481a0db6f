"""A long isogeny by Vélu's formulas, which the x-only walks are compared with."""


def velu_walk(start, kernel, ell, length):
    """The quotient of a curve by a point of order ell^length, as a chain of ell-isogenies."""

    def descend(curve, size, points):
        if size == 1:
            return curve.isogeny(points[-1], *points[:-1])
        later = size // 2
        nearer = curve.multiply(ell**later, points[-1])
        curve, points = descend(curve, size - later, [*points, nearer])
        return descend(curve, later, points)

    return descend(start, length, [kernel])[0]
