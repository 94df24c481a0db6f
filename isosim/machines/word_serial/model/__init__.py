"""A coprocessor with one multiply-accumulate unit, and the host that drives it."""
