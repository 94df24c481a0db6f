"""The compiler for Carmela."""
