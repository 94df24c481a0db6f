"""The Verilog of the FourQ processor."""
