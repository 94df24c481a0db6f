"""The scalar unit (Järvinen et al. 2016, section 4): decomposition, then recoding."""

from collections.abc import Callable
from typing import NamedTuple

from isosim.errors import HazardError
from isosim.machines.fourq.model.scalar_unit import (
    ACCUMULATION_CYCLES,
    DIGIT_BITS,
    LONG_ROWS,
    RECODE_CYCLES,
    ROW_BITS,
    ROW_CYCLES,
    SCALAR_BITS,
    SHORT_ROWS,
    SUB_SCALAR_BITS,
    ScalarUnit,
)
from isosim.models.image import Image, Port
from isosim.simulator.engine import TaskRun

_WORD = 1 << SUB_SCALAR_BITS


class Recoded(NamedTuple):
    """A scalar's four parts, the digits that they give, and the unit's cycles."""

    sub_scalars: tuple[int, ...]
    digits: int
    """The first that the unit gives out is in the lowest bits."""
    cycles: int


def recode(unit: ScalarUnit, scalar: int) -> Recoded:
    """Decomposes a scalar along the lattice's basis, and recodes the parts into digits."""
    multiplier = _TruncatedMultiplier()
    parts = list(unit.offset)
    parts[0] += scalar
    for ell, vector in zip(unit.ell, unit.basis, strict=True):
        alpha = multiplier.high(scalar, ell)
        for at, entry in enumerate(vector):
            product = alpha if abs(entry) == 1 else multiplier.low(alpha, abs(entry))
            parts[at] = (parts[at] + (product if entry < 0 else -product)) % _WORD
    # The recoding needs an odd first part. If it is even, the last basis vector is added.
    even = 1 - parts[0] % 2
    sub_scalars = tuple(
        (part + even * entry) % _WORD for part, entry in zip(parts, unit.basis[-1], strict=True)
    )
    cycles = multiplier.cycles + ACCUMULATION_CYCLES + SUB_SCALAR_BITS * RECODE_CYCLES
    return Recoded(sub_scalars, _digits(*sub_scalars), cycles + unit.control_cycles)


class _TruncatedMultiplier:
    """Algorithm 3: one row for each 17 bits of y, added to the sum so far, which moves down."""

    def __init__(self) -> None:
        self.cycles = 0

    def high(self, x: int, y: int) -> int:
        """⌊xy / 2^256⌋ mod 2^64"""
        total, _ = self._rows(x, y, LONG_ROWS)
        return (total >> (SCALAR_BITS - ROW_BITS * (LONG_ROWS - 1))) % _WORD

    def low(self, x: int, y: int) -> int:
        """xy mod 2^64"""
        _, passed = self._rows(x, y, SHORT_ROWS)
        return passed % _WORD

    def _rows(self, x: int, y: int, rows: int) -> tuple[int, int]:
        total = passed = 0
        for row in range(rows):
            y, word = divmod(y, 1 << ROW_BITS)
            total = (total >> ROW_BITS) + word * x
            passed |= total % (1 << ROW_BITS) << (ROW_BITS * row)
            self.cycles += ROW_CYCLES
        return total, passed


def _digits(first: int, *rest: int) -> int:
    """Algorithm 2."""
    others, digits = list(rest), 0
    for position in range(SUB_SCALAR_BITS):
        sign = (first >> (position + 1)) & 1
        digit = sign << len(others)
        for at, part in enumerate(others):
            digit |= (part & 1) << at
            others[at] = (part >> 1) + ((sign | part & 1) ^ sign)
        digits |= digit << (DIGIT_BITS * position)
    last = sum(part << at for at, part in enumerate([*others, 1]))
    return digits | last << (DIGIT_BITS * SUB_SCALAR_BITS)


def run_beside(
    core: Callable[[int], TaskRun], unit: ScalarUnit | None, image: Image, port: Port, scalar: int
) -> TaskRun:
    """Runs `core` on the scalar's digits, or on its bits if there is no scalar unit.

    The unit starts with the core, which does not wait for it.
    """
    if unit is None:
        return core(scalar)
    recoded = recode(unit, scalar)
    run = core(recoded.digits)
    lengths, cycle = {use.entry: use.cycles for use in run.routines}, 0
    for step in image.steps(port):
        if step.key_step and cycle < recoded.cycles:
            raise HazardError("early read", cycle, "the scalar unit has no digits ready")
        if step.key_step:
            break
        cycle += step.repeat * lengths[step.entry]
    return run
