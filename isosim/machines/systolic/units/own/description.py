"""How a user describes a unit of their own, and the opcodes that follow from that."""

import inspect
import re
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partialmethod
from typing import Any, NoReturn

from isosim.caches import cached
from isosim.errors import InputError
from isosim.machines.systolic.units.own.figures import check_figures
from isosim.models.opcodes import Expression, Input, Kind, Opcode, Term

ESTIMATES = ("luts", "ffs", "dsps", "brams", "clock_mhz")
"""The figures that a description may leave out."""
MAX_FUNCTIONS = MAX_OPERANDS = MAX_RESULTS = 4

_ARITHMETIC = "use only +, - and * between its operands, with a + a for 2a and a * a for a square"


@dataclass(frozen=True, kw_only=True)
class UnitDescription:
    """A further unit for the systolic core, which the design key `units` takes."""

    name: str
    computes: Callable[..., Any] | Sequence[Callable[..., Any]]
    """A function of one to four operands that returns the results, or several such functions."""
    latency: int
    """The cycles from its operands to the first in which its results can be written."""
    interval: int = 1
    """The least cycles between two starts."""
    luts: int | None = None
    ffs: int | None = None
    dsps: int | None = None
    brams: float | None = None
    clock_mhz: float | None = None
    """These five hold on a Virtex-7. One that is left out is unknown for the whole core."""
    verilog: str | None = None
    module: str | None = None
    """A file, and the module in it that is this unit. Without them there is no export."""

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"[a-z][a-z0-9_]{0,31}", self.name)):
            raise InputError(
                "name: use up to 32 small letters, digits and underscores, with a letter first, "
                f"not {reprlib.repr(self.name)}"
            )
        check_figures({key: value for key, value in vars(self).items() if key not in self.unknown})
        if self.interval > self.latency + 1:
            raise InputError(
                f"interval: at most {self.latency + 1}, which is one more than the latency"
            )
        if len({(opcode.operands, len(opcode.results)) for opcode in self.opcodes}) > 1:
            raise InputError("computes: give all its functions as many operands, and results")

    @property
    def unknown(self) -> tuple[str, ...]:
        """The figures that it leaves out."""
        return tuple(name for name in ESTIMATES if getattr(self, name) is None)

    @property
    def label(self) -> str:
        """Its name inside the core. The prefix keeps it apart from every field, wire and part."""
        return f"own_{self.name}"

    @cached_property
    def opcodes(self) -> tuple[Opcode, ...]:
        """One for each function. Those of several are numbered from 0."""
        if not isinstance(self.computes, list | tuple):
            return (_traced(self.label, self.computes),)
        if not 1 <= len(self.computes) <= MAX_FUNCTIONS:
            raise InputError(f"computes: give from 1 to {MAX_FUNCTIONS} functions")
        return tuple(_traced(f"{self.label}_{at}", one) for at, one in enumerate(self.computes))


class _OwnOpcode(Opcode):
    """Even a lone sum or product is a further opcode, as only the core's units have its rights.

    Those are the ways to the queue's slots and to the flag, and operands of any size.
    """

    kind = None


class _Symbol:
    """What a user's function gets for an operand. It records +, − and *, and refuses all else."""

    def __init__(self, expression: Expression, operands: frozenset[str]) -> None:
        self.expression, self.operands = expression, operands

    def _joined(self, kind: Kind, other: object) -> "_Symbol":
        right = _symbol(other)
        term = Term(kind, self.expression, right.expression)
        return _Symbol(term, self.operands | right.operands)

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("an operand has no value to test")

    __add__, __sub__ = partialmethod(_joined, Kind.ADD), partialmethod(_joined, Kind.SUBTRACT)
    __mul__ = partialmethod(_joined, Kind.MULTIPLY)
    __eq__ = __bool__ = _refuse


def _symbol(value: object) -> _Symbol:
    if not isinstance(value, _Symbol):
        raise InputError(f"computes: {_ARITHMETIC}, and not {reprlib.repr(value)}")
    return value


def _traced(name: str, function: Any) -> Opcode:
    """Calls the function with symbols, and makes an opcode of what it returns."""
    if not callable(function):
        example = "a function such as lambda a, b, c: a * b + c"
        raise InputError(f"computes: expected {example}, not {reprlib.repr(function)}")
    operands = list(inspect.signature(function).parameters)
    if not 1 <= len(operands) <= MAX_OPERANDS:
        raise InputError(f"computes: it must take 1 to 4 operands, not {len(operands)}")
    symbols = (_Symbol(Input(at), frozenset([operand])) for at, operand in enumerate(operands))
    try:
        given = function(*symbols)
    except (TypeError, AttributeError) as error:
        cause = str(error).replace(_Symbol.__name__, "operand")
        raise InputError(f"computes: {_ARITHMETIC}, and no `if` ({cause})") from None
    returned = given if isinstance(given, list | tuple) else [given]
    if given is None or not 1 <= len(returned) <= MAX_RESULTS:
        raise InputError(f"computes: it must return 1 to {MAX_RESULTS} results")
    results: list[Term] = []
    for place, result in enumerate(map(_symbol, returned), start=1):
        if unused := [operand for operand in operands if operand not in result.operands]:
            raise InputError(
                f"computes: each result must use every operand, and result {place} lacks "
                + ", ".join(unused)
            )
        if not isinstance(result.expression, Term) or result.expression in results:
            raise InputError(f"computes: result {place} only repeats an operand or another result")
        results.append(result.expression)
    return _opcode(name, tuple(results))


_opcode = cached(None)(_OwnOpcode)
"""The compiler's caches know an opcode by its identity, and a plug-in runs for every design."""
