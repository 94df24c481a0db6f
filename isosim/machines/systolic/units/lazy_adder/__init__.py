"""The adder of a core with guard bits."""
