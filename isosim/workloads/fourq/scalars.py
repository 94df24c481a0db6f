"""From a scalar to the signed digit columns that steer the main loop."""

from isosim.workloads.fourq.parameters import BASIS, ELL, OFFSET

SCALAR_BITS = 256
COLUMNS = 65
COLUMN_BITS = 4
POSITIVE = 8
"""A column's sign bit. The three bits below it pick the table's point."""


def decompose(scalar: int) -> tuple[int, ...]:
    """Four 64-bit numbers, the first odd, with [m]P = [a₁]P + [a₂]φ(P) + [a₃]ψ(P) + [a₄]ψφ(P)."""
    parts = [scalar + OFFSET[0], *OFFSET[1:]]
    for ell, vector in zip(ELL, BASIS, strict=True):
        nearest = scalar * ell >> SCALAR_BITS
        parts = [part - nearest * entry for part, entry in zip(parts, vector, strict=True)]
    if parts[0] % 2 == 0:
        parts = [part + entry for part, entry in zip(parts, BASIS[3], strict=True)]
    return tuple(parts)


def digit_columns(scalar: int) -> int:
    """Column j in bits 4j to 4j + 3. Each sub-scalar's digit is 0, or has the sign of a₁'s."""
    first, *others = decompose(scalar)
    signs, columns = first >> 1 | 1 << (COLUMNS - 1), 0
    for position in range(COLUMNS):
        positive = signs >> position & 1
        point = sum((part & 1) << at for at, part in enumerate(others))
        columns |= (positive * POSITIVE + point) << (COLUMN_BITS * position)
        others = [(part + 1 - positive) >> 1 for part in others]
    return columns
