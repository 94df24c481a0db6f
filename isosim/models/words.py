"""Words of named bit fields: one definition for the assembler, the engines and the Verilog."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple


class Field(NamedTuple):
    offset: int
    width: int


@dataclass(frozen=True)
class WordFormat:
    widths: tuple[tuple[str, int], ...]
    """Each field's name and width, from bit 0 up."""

    @staticmethod
    def of(**widths: int) -> "WordFormat":
        return WordFormat(tuple(widths.items()))

    @cached_property
    def fields(self) -> dict[str, Field]:
        fields, offset = {}, 0
        for name, width in self.widths:
            fields[name] = Field(offset, width)
            offset += width
        return fields

    @property
    def width(self) -> int:
        return sum(width for _, width in self.widths)

    def pack(self, **values: int) -> int:
        word = 0
        for name, value in values.items():
            if name not in self.fields:
                raise ValueError(f"the word has no field {name}, only {', '.join(self.fields)}")
            offset, width = self.fields[name]
            if value >> width:
                raise ValueError(f"{value} does not fit the {width}-bit field {name}")
            word |= value << offset
        return word

    def unpack(self, word: int) -> dict[str, int]:
        return {name: (word >> at) % (1 << width) for name, (at, width) in self.fields.items()}


def bits_for(largest: int) -> int:
    """The width of a field that holds 0 to `largest`."""
    return max(1, largest.bit_length())


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)
