"""Verilog: its generator, co-simulation and synthesis."""
