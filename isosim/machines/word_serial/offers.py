"""The word-serial cores that are worth trying for a prime."""

from isosim.algorithms.workload import Workload
from isosim.design.offers import Choices, Offer
from isosim.models.words import ceil_div

_WORD_BITS = range(16, 65)
_GUARD_BITS = (0, 2, 4, 8)
# The words of an operand hold the prime, its guard bits, and about so many more.
_MARGIN_BITS = 2


def offers(workload: Workload) -> list[Offer]:
    """Our own core at its own speed. For each number of words, only the narrowest word pays."""
    bits = workload.program.modulus.bit_length() + _MARGIN_BITS
    counts = {ceil_div(bits + _GUARD_BITS[-1], word) for word in _WORD_BITS[::4]}
    narrowest = {ceil_div(bits + guard, count) for count in counts for guard in _GUARD_BITS[::3]}
    first = {
        **{"pacing": "none", "host_cycles": 0, "frequency_mhz": "auto", "zero_words": "drop"},
        **{"guard_bits": 8, "sums_of_products": True, "ram_ports": 1, "method": "ladder"},
        **{"queue_depth": 4, "hash_unit": "serial" if workload.hashes else "none"},
    }
    choices: Choices = {
        "word_bits": sorted({16, 32, 64, *narrowest.intersection(_WORD_BITS)}),
        "ram_ports": (1, 3),
        "guard_bits": _GUARD_BITS,
        "sums_of_products": (False, True),
    }
    return [Offer(first, choices)]
