"""Looks for the fastest program whose ROMs fit a limit.

There are three ways to save ROM. Packing costs no cycle, so it comes first. Looped powers
and walks with fewer routines each come in several grades, which trade cycles for bits. They act on
different routines, so the best pair lies on a staircase: the leaner the walks, the faster the
powers that still fit. Every size is that of a real image.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from isosim.algorithms.addition_chains import ChainFinder, short_chain
from isosim.algorithms.program import Program
from isosim.compiler.driver import Compilation
from isosim.compiler.rom_limit.powers import Looping, with_looped_powers
from isosim.errors import InfeasibleError
from isosim.models.image import Image
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.stages import SerialStages

BITS_A_KBIT = 1000

_SQUARINGS_A_PIECE = (16, 4, 1)
_POINTS_A_ROUTINE = (6, 4, 3, 2, 1)
_SHARES_FOR_A_PRODUCT = (4e-5, 8e-5, 16e-5, 32e-5, 64e-5, 128e-5, math.inf)
"""Of the whole program's cycles, what a fused routine must save for each of its products."""


class _Candidate(NamedTuple):
    cycles: int
    """Those of all the tasks, with each loop run once."""
    bits: int
    compilation: Compilation


class RomSearch(NamedTuple):
    """What the search needs of a machine."""

    compile: Callable[[Program, WalkOptions], Compilation]
    rom_bits: Callable[[Image], int]
    chain: ChainFinder
    """That of the design, which its looped powers may keep."""
    has_inverter: bool

    def fastest(self, program: Program, walks: WalkOptions, limit_kbit: int) -> Compilation:
        """A program that fits as it is stays so. If none fits, the error has the least size."""
        limit, unlimited = BITS_A_KBIT * limit_kbit, self.compile(program, walks)
        if self.rom_bits(unlimited.image) <= limit:
            return unlimited
        packed = self._measured(unlimited)
        if packed.bits <= limit:
            return packed.compilation
        tried = list(self._staircase(program, walks, packed.cycles, limit))
        if fitting := [candidate for candidate in tried if candidate.bits <= limit]:
            return min(fitting, key=lambda found: (found.cycles, found.bits)).compilation
        least = math.ceil(min(candidate.bits for candidate in tried) / BITS_A_KBIT)
        raise InfeasibleError(
            f"rom_limit_kbit: the smallest program needs {least}, not {limit_kbit}"
        )

    def _staircase(
        self, program: Program, walks: WalkOptions, cycles: int, limit: int
    ) -> Iterator[_Candidate]:
        """From the smallest powers and the fastest walks, to the fastest powers that fit."""
        attempts = ((source, self._attempt(source, walks)) for source in self._sources(program))
        first = {source: found for source, found in attempts if found}
        yield from first.values()
        waiting = [source for source in _smallest_first(first) if first[source].bits > limit]
        for options in _leaner(walks, cycles) if program.walks else ():
            while waiting and (found := self._attempt(waiting[0], options)):
                yield found
                if found.bits > limit:
                    break
                del waiting[0]

    def _attempt(self, program: Program, walks: WalkOptions) -> _Candidate | None:
        """None if it does not fit the register file, as looped powers have further variables."""
        with suppress(InfeasibleError):
            return self._measured(self.compile(program, walks))
        return None

    def _sources(self, program: Program) -> Iterator[Program]:
        """The program as it is, and with each kind of looped powers."""
        yield program
        for chain in dict.fromkeys((self.chain, short_chain)):
            for squarings in _SQUARINGS_A_PIECE:
                yield with_looped_powers(program, Looping(chain, squarings, not self.has_inverter))

    def _measured(self, compilation: Compilation) -> _Candidate:
        """Packed, unless that saves nothing."""
        images = compilation.image, replace(compilation.image, is_packed=True)
        bits, image = min(zip(map(self.rom_bits, images), images, strict=True), key=itemgetter(0))
        cycles = sum(compilation.planned_cycles()[::2])
        return _Candidate(cycles, bits, compilation._replace(image=image))


def _smallest_first(candidates: dict[Program, _Candidate]) -> list[Program]:
    """Those that are faster than all the smaller ones."""
    front, fastest = [], math.inf
    for source, found in sorted(
        candidates.items(), key=lambda item: (item[1].bits, item[1].cycles)
    ):
        if found.cycles < fastest:
            front.append(source)
            fastest = found.cycles
    return front


def _leaner(walks: WalkOptions, cycles: int) -> list[WalkOptions]:
    """Options for walks with ever fewer routines, in a program that takes so many cycles."""
    if walks.overlap:
        return [walks._replace(product_price=share * cycles) for share in _SHARES_FOR_A_PRODUCT]
    blocks = (partial(SerialStages, block=points) for points in _POINTS_A_ROUTINE)
    return [walks._replace(serial=stages) for stages in blocks]
