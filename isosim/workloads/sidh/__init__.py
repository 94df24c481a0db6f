"""The SIDH key exchange."""
