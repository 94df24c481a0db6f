"""How a program is mapped: isogeny strategies, lowering, scheduling, registers, assembly."""
