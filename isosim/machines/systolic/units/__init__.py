"""The units that a core can have. Each has one folder, with its timing, parts and Verilog."""
