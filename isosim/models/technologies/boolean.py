"""The Boolean functions of a Liberty file, such as a pin's `function` and a table's `when`."""

import re
from collections.abc import Mapping
from math import prod
from typing import Any, NamedTuple

from isosim.caches import cached

_TOKEN = re.compile(r"[\w.\[\]]+|[^\s\\]")


class Function(NamedTuple):
    """A function of some pins, or of a cell's stored state."""

    pins: tuple[str, ...]
    truth: int
    """Bit n is its value when each pin has the bit of n at that pin's place in `pins`."""

    def probability(self, high: Mapping[str, Any]) -> Any:
        """That it is 1, from that of each pin, which may be an array. Pins are independent."""
        return sum(
            prod(high[pin] if row >> at & 1 else 1 - high[pin] for at, pin in enumerate(self.pins))
            for row in range(1 << len(self.pins))
            if self.truth >> row & 1
        )


@cached(4096)
def parse_function(text: str) -> Function:
    """From Liberty's notation, in which NOT binds most tightly, then XOR, then AND, then OR."""
    tokens = ["", *reversed(_TOKEN.findall(text))]
    pins = tuple(sorted({token for token in tokens if re.match(r"[A-Za-z_]", token)}))
    rows = range(1 << len(pins))
    always = (1 << len(rows)) - 1
    values = {pin: sum(1 << row for row in rows if row >> at & 1) for at, pin in enumerate(pins)}
    values |= {"0": 0, "1": always}

    def takes(*signs: str) -> bool:
        return tokens[-1] in signs and bool(tokens.pop())

    def operand() -> int:
        if takes("!"):
            return always ^ operand()
        if takes("("):
            value = disjunction()
            if not takes(")"):
                raise ValueError(f"the function {text!r} lacks a closing parenthesis")
        elif tokens[-1] in values:
            value = values[tokens.pop()]
        else:
            raise ValueError(f"the function {text!r} lacks an operand")
        while takes("'"):
            value ^= always
        return value

    def parity() -> int:
        value = operand()
        return value ^ parity() if takes("^") else value

    def conjunction() -> int:
        value = parity()
        # Two operands side by side stand for their AND.
        is_continued = takes("&", "*") or tokens[-1] not in ("", ")", "|", "+")
        return value & conjunction() if is_continued else value

    def disjunction() -> int:
        value = conjunction()
        return value | disjunction() if takes("|", "+") else value

    return Function(pins, disjunction())
