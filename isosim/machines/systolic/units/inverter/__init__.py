"""The inversion unit."""
