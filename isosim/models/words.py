"""Words of named bit fields: one definition for the assembler, the engines and the Verilog."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Field(NamedTuple):
    """A run of bits in a word, from bit `offset` up."""

    offset: int
    width: int


@dataclass(frozen=True)
class WordFormat:
    """The layout of a word, which may be of any width."""

    widths: tuple[tuple[str, int], ...]
    """Each field's name and width, from bit 0 up."""

    @staticmethod
    def of(**widths: int) -> "WordFormat":
        """The format with these fields and widths, the first at bit 0."""
        return WordFormat(tuple(widths.items()))

    @cached_property
    def fields(self) -> dict[str, Field]:
        """Where each field lies, by its name."""
        pairs = zip(self.widths, self.offsets, strict=True)
        return {name: Field(offset, width) for (name, width), offset in pairs}

    @cached_property
    def offsets(self) -> list[int]:
        """The lowest bit of each field."""
        return list(accumulate((width for _, width in self.widths), initial=0))[:-1]

    @cached_property
    def width(self) -> int:
        """The bits of all the fields together."""
        return sum(width for _, width in self.widths)

    def pack(self, **values: int) -> int:
        """A field that is left out is 0. A value that does not fit is a `ValueError`."""
        word, fields = 0, self.fields
        for name, value in values.items():
            if name not in fields:
                raise ValueError(f"the word has no field {name}, only {', '.join(fields)}")
            offset, width = fields[name]
            if value >> width:
                raise ValueError(f"{value} does not fit the {width}-bit field {name}")
            word |= value << offset
        return word

    def unpack(self, word: int) -> dict[str, int]:
        """The value of every field, by its name."""
        return {name: (word >> at) % (1 << width) for name, (at, width) in self.fields.items()}


def bits_for(largest: int) -> int:
    """The width of a field that holds 0 to `largest`."""
    return max(1, largest.bit_length())


def ceil_div(numerator: int, denominator: int) -> int:
    """The quotient rounded up, which stays exact for integers of any size."""
    return -(-numerator // denominator)


def pieces(bits: int, piece_bits: int) -> list[int]:
    """The widths of a number's pieces, of which only the last may be short."""
    return [min(piece_bits, bits - low) for low in range(0, bits, piece_bits)]


def low_zeros(number: int) -> int:
    """How many bits lie below the lowest one of a positive number."""
    return (number & -number).bit_length() - 1


def zero_words(modulus: int, word_bits: int) -> int:
    """How many of the low words of p + 1 are zero."""
    return low_zeros(modulus + 1) // word_bits


def split(value: int, words: int, word_bits: int) -> list[int]:
    """A number's lowest `words` words, the lowest first."""
    return [(value >> (word_bits * at)) % (1 << word_bits) for at in range(words)]


def join(words: list[int], word_bits: int) -> int:
    """The number with these words, the lowest first."""
    return sum(word << (word_bits * at) for at, word in enumerate(words))


def operand_words(modulus: int, word_bits: int) -> int:
    """R = 2^(word_bits · words) exceeds 4p, so a product needs no final subtraction."""
    return ceil_div(modulus.bit_length() + 2, word_bits)
