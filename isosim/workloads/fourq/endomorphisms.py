"""φ = dual∘upsilon∘τ and ψ = dual∘χ∘τ (Costello and Longa 2015). τ leads to an isogenous curve."""

from isosim.workloads.fourq.edwards import Extended, Projective
from isosim.workloads.fourq.parameters import C_DUAL, C_PHI, C_PSI, C_TAU


def tau(point: Projective) -> Projective:
    """Costs 5M + 3S."""
    xx, yy, zz = (coordinate.square() for coordinate in point)
    total, difference = yy + xx, yy - xx
    cross, rest = point.x * point.y * xx.constant(*C_TAU), zz.twice() - difference
    return Projective(cross * difference, rest * total, total * difference)


def tau_dual(point: Projective) -> Extended:
    """Costs 5M + 3S."""
    xx, yy, zz = (coordinate.square() for coordinate in point)
    total, difference = yy + xx, yy - xx
    cross, rest = point.x * point.y * xx.constant(*C_DUAL), zz.twice() - difference
    return Extended(cross * total, rest * difference, rest * total, cross, difference)


def upsilon(point: Projective) -> Projective:
    """Costs 20M + 5S."""
    x, y, z = point
    f = [x.constant(*value) for value in C_PHI]
    u, v, w = y.square(), y * z, z.square()
    uu, vv, ww = u.square(), v.square(), w.square()
    a0, a1, b0, b1 = u + f[4] * w, f[3] * v, f[1] * v, u + f[2] * w
    a, b = z * ((a0 + a1) * (a0 - a1)), (b0 + b1) * (b0 - b1)
    c, g = y * (uu + f[8] * vv + f[9] * ww), uu + f[6] * vv + f[7] * ww
    return _conjugate(Projective(f[0] * x * b * c, f[5] * z * a * g, a * c))


def chi(point: Projective) -> Projective:
    """Costs 9M + 2S."""
    x, y, z = _conjugate(point)
    g = {index: x.constant(*value) for index, value in C_PSI.items()}
    u, w = x.square(), z.square()
    a, b = y * (u + g[2] * w), -(u + g[4] * w)
    return Projective(g[1] * x * w * b, a * (u + g[3] * w), a * b)


def images(point: Projective) -> tuple[Extended, Extended, Extended]:
    """φ(P), ψ(P) and ψ(φ(P)). The first two share τ(P)."""
    isogenous = tau(point)
    phi = tau_dual(upsilon(isogenous))
    return phi, tau_dual(chi(isogenous)), tau_dual(chi(tau(phi.projective)))


def _conjugate(point: Projective) -> Projective:
    return Projective(*(coordinate.conjugate() for coordinate in point))
