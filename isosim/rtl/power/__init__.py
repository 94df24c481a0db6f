"""Measures a core's energy on its gates, in windows that a run of its Verilog sets up."""
