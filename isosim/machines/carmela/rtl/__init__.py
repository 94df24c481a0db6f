"""Carmela in Verilog."""
