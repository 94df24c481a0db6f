"""Writes a design as Verilog, and checks and measures exports with outside tools."""
