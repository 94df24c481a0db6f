"""Makes the plain evaluation quick, by replaying the integer arithmetic of routines that run often.

A routine's first runs call its Python body on numbers. After those, the body runs once more, on
numbers whose integers only note what is done to them. Later runs replay that transcript in the
kernel. The compiler's graphs play no part in this, so a fault in tracing still shows.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import gmpy2

from isosim.algorithms.element import Element
from isosim.algorithms.number import Number, NumberState
from isosim.algorithms.program import Routine
from isosim.algorithms.state import Location, Variable
from isosim.kernel.plain import replay

DIRECT_RUNS = 4
"""Of a routine with one digit or index, in one run of a task, before its transcript is taken."""

_Use: TypeAlias = tuple[Routine, int]


class ReplayingState(NumberState):
    """A state whose variables also have places in the kernel's memory, once transcripts use them.

    Replays wait until a value is next read or written, as most follow each other directly.
    """

    def __init__(self, modulus: int) -> None:
        super().__init__(modulus)
        self._size = 8 * -(-modulus.bit_length() // 64)
        self._scale = (1 << 8 * self._size) % self.modulus
        self._unscale = gmpy2.invert(self._scale, modulus)
        self._memory = bytearray()
        self.places: dict[Variable, list[int]] = {}
        """Those of a variable's parts."""
        self._newer_here: set[Variable] = set()
        self._runs = Counter[_Use]()
        self._operations = b""
        self._transcripts: dict[_Use, bytes] = {}
        """Where each starts and ends among the operations."""
        self._waiting = bytearray()

    def run(self, routine: Routine, picked: int, times: int = 1) -> None:
        """`picked` is the call's digit of the key, or else its index."""
        use = routine, picked
        while use not in self._transcripts:
            if not times:
                return
            self.picked, times = picked, times - 1
            routine.body(self)
            self._runs[use] += 1
            if self._runs[use] == DIRECT_RUNS:
                # An inversion, a power in GF(p) or a parity needs real integers, and so the body.
                with suppress(TypeError):
                    start = len(self._operations)
                    self._operations += _Transcriber(self).take(routine)
                    self._transcripts[use] = array("I", (start, len(self._operations))).tobytes()
        if times and self.values:
            self._hand_over()
        self._waiting += self._transcripts[use] * times

    def __setitem__(self, location: Location, value: Element) -> None:
        super().__setitem__(location, value)
        self._newer_here.add(self.variable(location))

    def missing(self, variable: Variable) -> Number:
        """Fetches the value from the kernel's memory."""
        if not (places := self.places.get(variable)):
            return super().missing(variable)
        self._replay()
        imaginary = self._read(places[1]) if len(places) > 1 else 0
        self.values[variable] = number = Number(self._read(places[0]), imaginary, self.modulus)
        return number

    def new_place(self, value: int = 0) -> int:
        """Makes room in the kernel's memory for one more integer."""
        self._memory += self._scaled(value)
        return len(self._memory) // self._size - 1

    def places_of(self, variable: Variable) -> list[int]:
        """Those of its parts, which are made when they are first asked for."""
        if variable not in self.places:
            self.places[variable] = [self.new_place() for _ in range(variable.degree)]
        return self.places[variable]

    def parts(self, variable: Variable, value: Number) -> Iterator[tuple[int, Any]]:
        """Each of the variable's places, with the part of the value that goes there."""
        return zip(self.places_of(variable), (value.re, value.im), strict=False)

    def _hand_over(self) -> None:
        self._replay()
        for variable in self._newer_here:
            for place, part in self.parts(variable, self.values[variable]):
                self._memory[place * self._size : (place + 1) * self._size] = self._scaled(part)
        self._newer_here.clear()
        self.values.clear()

    def _replay(self) -> None:
        if self._waiting:
            modulus = self.modulus.to_bytes(self._size, "little")
            replay(modulus, self._memory, self._operations, bytes(self._waiting))
            self._waiting.clear()

    def _scaled(self, value: int) -> Any:
        return (value * self._scale % self.modulus).to_bytes(self._size, "little")

    def _read(self, place: int) -> Any:
        scaled = self._memory[place * self._size : (place + 1) * self._size]
        return gmpy2.mpz.from_bytes(scaled, "little") * self._unscale % self.modulus


class _Transcriber(NumberState):
    """The state that a body sees while its transcript is taken."""

    def __init__(self, owner: ReplayingState) -> None:
        super().__init__(owner.modulus)
        self.picked, self._owner, self._operations = owner.picked, owner, array("I")
        self._results: dict[tuple[int | None, ...], int] = {}

    def take(self, routine: Routine) -> bytes:
        routine.body(self)
        stores: dict[int, Any] = {}
        for variable, value in self.values.items():
            stores.update(self._owner.parts(variable, value))
        # One variable may get the old value of another, which is then copied aside first.
        for place, part in stores.items():
            if isinstance(part, _Noted) and part.place in stores:
                stores[place] = self.note("=", part, part)
        for place, part in stores.items():
            self.note("=", part, part, place)
        return self._operations.tobytes()

    def missing(self, variable: Variable) -> Number:
        parts = [_Noted(self, place) for place in self._owner.places_of(variable)]
        return Number(parts[0], parts[1] if parts[1:] else 0, self.modulus)

    def note(self, sign: str, left: Any, right: Any, result: int | None = None) -> "_Noted":
        """Adds an operation unless it is known. A real integer gets a place of its own."""
        new_place = self._owner.new_place
        places = [x.place if isinstance(x, _Noted) else new_place(x) for x in (left, right)]
        if (operation := (ord(sign), result, *places)) not in self._results:
            self._results[operation] = result = new_place() if result is None else result
            self._operations.extend((ord(sign), result, *places))
        return _Noted(self, self._results[operation])


def _noting(sign: str, is_reflected: bool = False) -> Callable[["_Noted", Any], "_Noted"]:
    def operator(self: "_Noted", other: Any) -> "_Noted":
        return self.transcriber.note(sign, *((other, self) if is_reflected else (self, other)))

    return operator


@dataclass(eq=False)
class _Noted:
    """Stands for an integer modulo p in a `Number`. It counts as true, as it may not be zero."""

    transcriber: _Transcriber
    place: int

    __add__ = __radd__ = _noting("+")
    __mul__ = __rmul__ = _noting("*")
    __sub__, __rsub__ = _noting("-"), _noting("-", is_reflected=True)

    def __mod__(self, modulus: int) -> "_Noted":
        return self if modulus == self.transcriber.modulus else NotImplemented

    def __eq__(self, other: object) -> Any:
        """1 or 0, as for integers."""
        return self.transcriber.note("?", self - other, 1)
