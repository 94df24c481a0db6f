"""A small core with one multiply-accumulate unit, whose operands lie in a narrow RAM."""
