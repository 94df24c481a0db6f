"""Compiles, executes, verifies and estimates one design."""
