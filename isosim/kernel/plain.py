"""The kernel's part of the plain evaluation.

`replay(modulus, memory, transcripts)` changes the numbers in `memory`. Each is as long as the odd
modulus, in whole little-endian limbs of 64 bits, and holds x as x·2^bits, fully reduced. An
operation of a transcript is four 32-bit integers: the code of its sign, and the places of its
result and of its two operands. The sign is +, -, *, or ? for "the right one if the left is 0,
and otherwise 0".
"""

from isosim.kernel._native import replay

__all__ = ["replay"]
