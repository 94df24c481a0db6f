"""Addition chains, for inversion as a power.

A chain is a list of products. Position 0 holds x^0, position 1 holds x, and each product adds the
next position. The last one is the result.
"""

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

from isosim.caches import cached

AdditionChain: TypeAlias = tuple[tuple[int, int], ...]
ChainFinder: TypeAlias = Callable[[int], AdditionChain]

_WINDOW_BITS = 4
_WIDEST_SLIDING_WINDOW = 5
"""Its 16 odd powers take no more registers than the fixed window's table."""
_BINARY_TOP_BITS = 16
"""The squarings that run while `shallow_chain` joins its buckets."""


class _Builder:
    def __init__(self) -> None:
        self.products: list[tuple[int, int]] = []

    def multiply(self, left: int, right: int) -> int:
        self.products.append((left, right))
        return len(self.products) + 1

    def join(self, left: int, right: int) -> int:
        """A product that is free when either factor is x^0."""
        return self.multiply(left, right) if left and right else left or right

    def shift(self, position: int, squarings: int) -> int:
        for _ in range(squarings):
            position = self.join(position, position)
        return position

    def chain_to(self, result: int) -> AdditionChain:
        """The products that `result` needs."""
        if result < 2:
            return ((result, 0),)
        needed = {0, 1, result}
        for position in range(result, 1, -1):
            if position in needed:
                needed.update(self.products[position - 2])
        moved = {old: new for new, old in enumerate(sorted(needed))}
        kept = (self.products[old - 2] for old in moved if old > 1)
        return tuple((moved[left], moved[right]) for left, right in kept)


@cached(16)
def window_chain(exponent: int) -> AdditionChain:
    """The k-ary method of Koziel et al. 2018: 4 squarings and a product for every window."""
    builder = _Builder()
    for power in range(2, 1 << _WINDOW_BITS):
        builder.multiply(power // 2, power - power // 2)
    result, *windows = (int(digit, 16) for digit in f"{exponent:x}")
    for window in windows:
        result = builder.multiply(builder.shift(result, _WINDOW_BITS), window)
    return builder.chain_to(result)


@cached(16)
def short_chain(exponent: int) -> AdditionChain:
    """Few products: sliding windows, and one long window for runs of ones."""
    widths = range(1, _WIDEST_SLIDING_WINDOW + 1)
    chains = (_sliding(exponent, width, doublings) for width in widths for doublings in range(5))
    return min(chains, key=len)


def _sliding(exponent: int, width: int, doublings: int) -> AdditionChain:
    builder = _Builder()
    square, powers = builder.multiply(1, 1), {"1": 1}
    for odd in range(3, 1 << width, 2):
        powers[f"{odd:b}"] = builder.multiply(powers[f"{odd - 2:b}"], square)
    for run in ("1" * (width << doubling) for doubling in range(doublings)):
        powers[run * 2] = builder.multiply(builder.shift(powers[run], len(run)), powers[run])
    lengths = sorted(set(map(len, powers)), reverse=True)
    bits, result = f"{exponent:b}", 0
    while bits:
        window = next((bits[:length] for length in lengths if bits[:length] in powers), "0")
        result = builder.join(builder.shift(result, len(window)), powers.get(window, 0))
        bits = bits[len(window) :]
    return builder.chain_to(result)


@cached(16)
def shallow_chain(exponent: int) -> AdditionChain:
    """Few products in a row, for two or more multipliers: Yao's method, from the low bit.

    Only the squarings x^(2^i) wait for each other. Each odd window collects its squares in a bucket
    beside them, and the buckets are joined while the top bits are taken one by one.
    """
    builder = _Builder()
    split = max(0, exponent.bit_length() - _BINARY_TOP_BITS)
    low, square = exponent % (1 << split), 1
    buckets = dict.fromkeys(range(1, 1 << _WINDOW_BITS, 2), 0)
    for _ in range(split):
        if low % 2:
            window = low % (1 << _WINDOW_BITS)
            buckets[window], low = builder.join(buckets[window], square), low - window
        low, square = low // 2, builder.shift(square, 1)
    # The product of bucket^window, from the running products of the buckets from each window up.
    running = doubled = 0
    for window in reversed(buckets):
        doubled = builder.join(doubled, running)
        running = builder.join(running, buckets[window])
    rest = builder.join(builder.shift(doubled, 1), running)
    factors = []
    for bit in reversed(f"{exponent >> split:b}"):
        factors += [square] * int(bit)
        square = builder.shift(square, 1)
    factors.insert(len(factors) - 1, rest)
    return builder.chain_to(reduce(builder.join, factors))


CHAINS: dict[str, ChainFinder] = {
    "window": window_chain,
    "short": short_chain,
    "shallow": shallow_chain,
}
