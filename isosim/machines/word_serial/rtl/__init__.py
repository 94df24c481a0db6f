"""The Verilog of the word-serial core."""
