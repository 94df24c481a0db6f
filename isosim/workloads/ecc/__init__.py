"""Scalar multiplication on the NIST prime curves."""
