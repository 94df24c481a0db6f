"""Diffie-Hellman on Curve25519."""
