"""One multiplier in GF(p): a wide product, and then a reduction that fits the prime."""
