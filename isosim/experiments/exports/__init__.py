"""Writes a design as Verilog, and checks an export with outside tools."""
