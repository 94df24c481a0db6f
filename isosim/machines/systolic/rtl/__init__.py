"""The Verilog of the systolic core."""
