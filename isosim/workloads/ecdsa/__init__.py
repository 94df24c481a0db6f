"""The verification of an ECDSA signature on the NIST prime curves."""
