"""The arithmetic of a reduction: which steps suit a prime. It knows nothing of cycles.

Each step keeps some bits of a number, and adds the product of other bits and a constant.
"""

from collections.abc import Sequence
from typing import NamedTuple

from isosim.caches import cached
from isosim.models.reduction import Reduction
from isosim.models.words import low_zeros, pieces

# With more folds than this, the two products of Montgomery's general method are quicker.
_MAX_FOLDS = 4

# A constant with more signed digits than this gets multiplier blocks.
_MAX_SHIFTS = 6

ROUNDING_BITS = 8
"""The bits below R that the upper half of q·p is worked out with. Each row of that sum then lacks
less than 1 of their lowest, and there are fewer than 2^8 rows, so rounding up makes it exact."""


class Slice(NamedTuple):
    """Some bits of the product, which is number 0, or of the number that a step has made."""

    number: int
    low: int
    bits: int


class Step(NamedTuple):
    """keep + (part × constant >> dropped_bits) + rounding, modulo 2^bits."""

    keep: Slice | None
    part: Slice
    constant: int
    bits: int
    dropped_bits: int = 0
    rounding: int = 0

    @property
    def zeros(self) -> int:
        """The constant's low bits that are zero."""
        return low_zeros(self.constant)

    @property
    def odd_constant(self) -> int:
        """The constant without them."""
        return self.constant >> self.zeros

    @property
    def shifts(self) -> list[tuple[int, int]]:
        """The sign and the place of each of a sparse constant's digits. A dense one has none."""
        if self.dropped_bits:  # Only the rows of a product can lose their low bits.
            return []
        digits = signed_digits(self.constant)
        return digits if len(digits) <= _MAX_SHIFTS else []


class Method(NamedTuple):
    """A whole reduction."""

    reduction: Reduction
    steps: tuple[Step, ...]

    @property
    def cost(self) -> tuple[int, int]:
        """The bits times bits that need multiplier blocks, and then the steps."""
        dense = [step for step in self.steps if not step.shifts]
        return sum(step.part.bits * step.constant.bit_length() for step in dense), len(self.steps)


def signed_digits(constant: int) -> list[tuple[int, int]]:
    """The fewest signs and places whose powers of two add up to it, with no minus if that ties."""
    triple = 3 * constant
    plus, minus = (triple & ~constant) >> 1, (constant & ~triple) >> 1
    if constant.bit_count() <= (plus | minus).bit_count():
        plus, minus = constant, 0
    places = range(plus.bit_length())
    return [(1 if plus >> at & 1 else -1, at) for at in places if (plus | minus) >> at & 1]


@cached(64)
def best_method(modulus: int, largest: int, *, needs_montgomery: bool) -> Method:
    """The cheapest way to bring any number up to `largest` below 2p."""
    # (x + qp) / R is below 2p if x is at most Rp.
    montgomery_bits = max((largest // modulus).bit_length(), modulus.bit_length() + 2)
    methods = [
        None if needs_montgomery else _from_the_top(modulus, largest),
        _from_the_bottom(modulus, largest, montgomery_bits),
    ]
    folding: Sequence[Method] = [one for one in methods if one and len(one.steps) <= _MAX_FOLDS]
    general = _with_a_quotient(modulus, largest, montgomery_bits)
    return min((*folding, general), key=lambda method: method.cost)


def _from_the_top(modulus: int, largest: int) -> Method:
    """2^n is worth 2^n − p. It gives up after one fold too many."""
    bits, steps = modulus.bit_length(), list[Step]()
    excess = (1 << bits) - modulus
    while largest >= 2 * modulus and len(steps) <= _MAX_FOLDS:
        keep = Slice(len(steps), 0, bits)
        part = Slice(len(steps), bits, largest.bit_length() - bits)
        largest = (1 << bits) - 1 + excess * (largest >> bits)
        steps.append(Step(keep, part, excess, largest.bit_length()))
    return Method(Reduction(folds=len(steps)), tuple(steps))


def _from_the_bottom(modulus: int, largest: int, montgomery_bits: int) -> Method:
    """If 2^k divides p + 1, the low k bits of a number are their own Montgomery quotient."""
    zeros, steps = low_zeros(modulus + 1), list[Step]()
    for bits in pieces(montgomery_bits, zeros)[: _MAX_FOLDS + 1]:
        keep = Slice(len(steps), bits, largest.bit_length() - bits)
        constant = (modulus + 1) >> bits
        largest = (largest >> bits) + ((1 << bits) - 1) * constant
        steps.append(Step(keep, Slice(len(steps), 0, bits), constant, largest.bit_length()))
    return Method(Reduction(montgomery_bits), tuple(steps))


def _with_a_quotient(modulus: int, largest: int, montgomery_bits: int) -> Method:
    """The lower half of one product is the quotient q, and the upper half of q·p is added."""
    inverse = pow(-modulus, -1, 1 << montgomery_bits)
    quotient = Step(None, Slice(0, 0, montgomery_bits), inverse, montgomery_bits)
    dropped = max(0, montgomery_bits - ROUNDING_BITS)
    below = montgomery_bits - dropped
    total = Step(
        Slice(0, dropped, largest.bit_length() - dropped),
        Slice(1, 0, montgomery_bits),
        modulus,
        bits=below + modulus.bit_length() + 1,
        dropped_bits=dropped,
        rounding=(1 << below) - 1,
    )
    return Method(Reduction(montgomery_bits), (quotient, total))
