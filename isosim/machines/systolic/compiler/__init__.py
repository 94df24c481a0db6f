"""The compiler for the systolic core."""
