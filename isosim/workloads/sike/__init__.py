"""The key encapsulation SIKE, as of round 3."""
