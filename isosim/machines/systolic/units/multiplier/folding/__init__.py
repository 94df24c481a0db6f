"""A multiplier with a wide product, and a reduction that fits the prime."""
