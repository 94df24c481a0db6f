"""The kernel's engine.

`load` makes a core from a model's name, its tables, those of the sequencer, and the program's
bytes. `write` and `read` take a register's value as little-endian two's complement. `run` carries
out one task, and gives its cycles, its routines' profiles, its traced writes and its jumps. A
hazard raises `Fault`. `count` is what `simulator/counting.py` describes.
"""

from isosim.kernel._native import Fault, count, load, read, run, write

__all__ = ["Fault", "count", "load", "read", "run", "write"]
