"""Diffie-Hellman on Curve448."""
