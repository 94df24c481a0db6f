"""The built-in multipliers of the systolic core, one a module."""
