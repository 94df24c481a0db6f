"""The verification of an SQIsign signature, in round 3 of NIST's process (version 3.0)."""
