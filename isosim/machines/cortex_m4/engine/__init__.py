"""Executes Thumb-2 kernels, instruction by instruction."""
