"""The compiler for machines that do one field operation at a time."""
