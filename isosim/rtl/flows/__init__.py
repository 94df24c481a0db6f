"""Other people's tools, and what they measure of our Verilog."""
