"""One wide, pipelined multiplier."""
