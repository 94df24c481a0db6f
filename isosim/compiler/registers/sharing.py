"""Lets all values of a program share registers, if they are never live at the same time.

It is for a machine whose RAM is most of its area. The addresses of that machine move one by one: it
adds the call's slot to an address, or XORs the key's digit into it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, reduce
from itertools import count
from math import inf
from operator import or_
from typing import NamedTuple

from isosim.algorithms.program import Program, Routine
from isosim.algorithms.state import Choice, Variable, options_of
from isosim.compiler.code import Cell, Code, Constant, Operand
from isosim.compiler.control import FLAG
from isosim.compiler.registers.layout import Layout, cells, program_locations
from isosim.compiler.registers.liveness import live_after_calls
from isosim.errors import InfeasibleError


class Sharing(NamedTuple):
    """Where a whole program keeps its values."""

    layout: Layout
    scratch: dict[Routine, dict[int, int]]
    """The register of each value that has no target. It may be a variable's, while that is dead."""
    depth: int


def share_registers(
    program: Program, codes: Mapping[Routine, Code], kept: Mapping[Routine, Collection[int]]
) -> Sharing:
    """Colours the graph of interferences, with the lowest free register for each value in turn.

    The operations must run in the order of their code, and a result may take an operand's register.
    Only the `kept` values of a routine need one. The controller's flag gets register 0, and no
    option of a choice does.
    """
    locations = program_locations(program)
    variables = sorted({option for location in locations for option in options_of(location)})
    alone = [cell for variable in variables for cell in cells(variable)]
    colouring = _Colouring(program, codes, Layout(tuple(alone)))
    if FLAG in variables:
        colouring.place([Cell(FLAG, 0)], count())
    choices = {location for location in locations if isinstance(location, Choice)}
    # A shorter choice may be a part of a longer one, and then needs no registers of its own.
    for choice in sorted(choices, key=lambda choice: (-len(choice.options), choice)):
        for part in range(choice.degree):
            colouring.place_choice(choice, part)
    for cell in sorted(alone, key=colouring.rivals, reverse=True):
        colouring.place([cell], count())
    constants = dict.fromkeys(constant for code in codes.values() for constant in code.constants)
    layout = colouring.layout(list(constants))
    scratch = {
        routine: colouring.scratch(routine, code, kept[routine], layout)
        for routine, code in codes.items()
    }
    taken = (register for registers in scratch.values() for register in registers.values())
    return Sharing(layout, scratch, max(layout.scratch_base, 1 + max(taken, default=0)))


class _Colouring:
    """A set of cells is an integer, with a bit for each one's register in the layout `apart`."""

    def __init__(self, program: Program, codes: Mapping[Routine, Code], apart: Layout) -> None:
        self._numbers, self._rivals = apart.registers, [0] * apart.scratch_base
        self._registers: dict[Cell, int] = {}
        self._occupants: dict[int, int] = {}
        self._live = {routine: [0] * len(code.operations) for routine, code in codes.items()}
        """The cells that hold a value, or get one, after each operation in any call."""
        after: dict[tuple[Routine, int], set[int]] = defaultdict(set)
        for call, live, _ in live_after_calls(program, codes, apart):
            after[call.routine, 0 if call.key_step else call.index] |= live
        for (routine, slot), live in after.items():
            self._follow(routine, codes[routine], slot, sum(1 << number for number in live))
        for number, rivals in enumerate(self._rivals):
            for other in range(rivals.bit_length()):
                self._rivals[other] |= (rivals >> other & 1) << number

    def _follow(self, routine: Routine, code: Code, slot: int, live: int) -> None:
        """Backwards through a call. A cell interferes with all that is live when it is written."""

        @cache
        def reached(place: Operand) -> list[int]:
            if not isinstance(place, Cell):
                return []
            is_indexed = isinstance(place.location, Choice) and place.location.by == "index"
            options = (
                options_of(place.location)[slot:][:1] if is_indexed else options_of(place.location)
            )
            return [self._numbers[Cell(option, place.part)] for option in options]

        for at, operation in reversed(list(enumerate(code.operations))):
            written = reached(code.home(operation.results[0]))
            for number in written:
                self._rivals[number] |= live
            self._live[routine][at] |= live | sum(1 << number for number in written)
            if len(written) == 1:  # Whichever option the key picks, the others keep their values.
                live &= ~(1 << written[0])
            for operand in operation.operands:
                for number in reached(code.home(operand)):
                    live |= 1 << number

    def rivals(self, cell: Cell) -> int:
        """How many cells cannot share its register."""
        return self._rivals[self._numbers[cell]].bit_count()

    def scratch(
        self, routine: Routine, code: Code, kept: Collection[int], layout: Layout
    ) -> dict[int, int]:
        """Each value holds its register from its own operation to that of its last reader."""
        ends = {value: at for at, each in enumerate(code.operations) for value in each.operands}
        free_from = {
            layout.register(constant): inf
            for constant in layout.contents
            if isinstance(constant, Constant)
        }
        registers = {}
        for value, at in code.producers.items():
            if value in kept and value not in code.targets:
                rivals = reduce(or_, self._live[routine][at : ends[value]])
                free = (each for each in count() if free_from.get(each, 0) <= at)
                registers[value] = next(
                    each for each in free if not self._occupants.get(each, 0) & rivals
                )
                free_from[registers[value]] = ends[value]
        return registers

    def place(self, row: Sequence[Cell], starts: Iterator[int]) -> None:
        """Side by side, at the first of the `starts` that is free, unless one has its place."""
        if not self._registers.keys().isdisjoint(row):
            return
        numbers = [self._numbers[cell] for cell in row]
        for start in starts:
            spots = list(enumerate(numbers, start))
            if not any(self._occupants.get(at, 0) & self._rivals[number] for at, number in spots):
                break
        for cell, (register, number) in zip(row, spots, strict=True):
            self._registers[cell] = register
            self._occupants[register] = self._occupants.get(register, 0) | 1 << number

    def place_choice(self, choice: Choice, part: int) -> None:
        """Raises `InfeasibleError` if an earlier choice has put its options in another order."""
        row, is_keyed = [Cell(option, part) for option in choice.options], choice.by == "key"
        alignment = 1 << (len(row) - 1).bit_length() if is_keyed else 1
        self.place(row, count(alignment, alignment))
        first = self._registers.get(row[0], 0)
        reached = [first ^ at if is_keyed else first + at for at in range(len(row))]
        if reached != list(map(self._registers.get, row)):
            raise InfeasibleError(
                f"workload: this machine cannot address {choice}, as one of its options is there "
                "twice or in another choice; copy that one into a variable of its own"
            )

    def layout(self, constants: list[Constant]) -> Layout:
        """The constants fill any gaps between the variables, and then follow them."""
        hosts = {register: cell for cell, register in reversed(self._registers.items())}
        contents: list[Cell | Constant] = []
        for register in range(max(hosts, default=-1) + 1):
            unused = Cell(Variable(f"unused.{register}", degree=1), 0)
            contents.append(hosts.get(register) or (constants.pop() if constants else unused))
        guests = tuple(item for item in self._registers.items() if hosts[item[1]] != item[0])
        return Layout((*contents, *constants), guests=guests)
