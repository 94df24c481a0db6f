"""The compiler for the FourQ core."""
