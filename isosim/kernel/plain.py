"""The kernel's part of the plain evaluation.

`replay(modulus, memory, operations, spans)` changes the numbers in `memory`. Each is as long as the
odd modulus, in whole little-endian limbs of 64 bits, and holds x as x·2^bits, fully reduced.

The other two arguments hold 32-bit integers. A span is two of them: the first byte and the end of
some operations to carry out. An operation is four: the code of its sign, and the places of its
result and of its two operands. The sign is +, -, *, = for a copy of the left one, or ? for "the
right one if the left is 0, and otherwise 0".
"""

from isosim.kernel._native import replay

__all__ = ["replay"]
