"""What the core costs in area and delay, in each of the two cost models."""
