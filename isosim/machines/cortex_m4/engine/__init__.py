"""Executes Thumb-2 kernels instruction by instruction, and a protocol kernel by kernel."""
