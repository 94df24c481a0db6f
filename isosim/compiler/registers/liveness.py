"""Finds the variables that hold nothing of use around a routine, so that it may borrow them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from isosim.algorithms.program import Call, Program, Routine
from isosim.algorithms.state import Choice
from isosim.compiler.code import Cell, Code
from isosim.compiler.control import FLAG
from isosim.compiler.registers.layout import Layout, cells


class Effect(NamedTuple):
    """The registers that one run of a routine touches."""

    reads: frozenset[int]
    writes: frozenset[int]


def idle_registers(
    program: Program, codes: Mapping[Routine, Code], layout: Layout
) -> dict[Routine, tuple[int, ...]]:
    """For each routine, the variables' registers that no call of it uses or has to preserve."""
    needed: dict[Routine, set[int]] = {routine: set() for routine in program.routines}
    for call, live, effects in live_after_calls(program, codes, layout):
        needed[call.routine].update(live, *(effect.reads | effect.writes for effect in effects))
        if call.key_step:  # The key's digit would move these addresses.
            needed[call.routine].update(range(layout.swapped_registers))
    variables = [at for at, content in enumerate(layout.contents) if isinstance(content, Cell)]
    return {
        routine: tuple(register for register in variables if register not in used)
        for routine, used in needed.items()
    }


def live_after_calls(
    program: Program, codes: Mapping[Routine, Code], layout: Layout
) -> Iterator[tuple[Call, set[int], list[Effect]]]:
    """Each call with registers that are live after it. It may come again with more of them.

    No value outlives its task, so each task is followed backwards from its outputs. What the
    target of a backward jump needs is known only in the next pass, so passes repeat until it stays.
    """
    known: dict[tuple[Routine, int], list[Effect]] = {}
    for task in program.tasks:
        jumps = {at: at + call.jump.distance for at, call in enumerate(task.calls) if call.jump}
        live_at_target: dict[int, set[int]] = {target: set() for target in jumps.values()}
        before_pass = None
        while before_pass != live_at_target:
            before_pass = dict(live_at_target)
            outputs = (cell for output in task.outputs for cell in cells(output, layout.parts))
            live = set(map(layout.register, outputs))
            for at, call in reversed(list(enumerate(task.calls))):
                if at in jumps:
                    live = live | live_at_target[jumps[at]] | {layout.register(Cell(FLAG, 0))}
                if (call.routine, call.index) not in known:
                    known[call.routine, call.index] = _effects(call, codes[call.routine], layout)
                effects = known[call.routine, call.index]
                # A repeated routine also has to preserve what its own next run reads.
                for _ in range(min(call.repeat, 2)):
                    yield call, live, effects
                    live = set().union(*(each.reads | (live - each.writes) for each in effects))
                if at in live_at_target:
                    live_at_target[at] = live


def _effects(call: Call, code: Code, layout: Layout) -> list[Effect]:
    """One for each value that the key's digit can have."""

    def registers(places: Iterable[object], digit: int) -> frozenset[int]:
        return frozenset(register(place, digit) for place in places if isinstance(place, Cell))

    def register(cell: Cell, digit: int) -> int:
        if isinstance(cell.location, Choice):
            picked = digit if cell.location.by == "key" else call.index
            cell = Cell(cell.location.options[picked], cell.part)
        return layout.register(cell)

    targets = code.targets.values()
    choices = (each for each in call.routine.graph.locations if isinstance(each, Choice))
    digits = range(min((len(each.options) for each in choices if each.by == "key"), default=1))
    return [Effect(registers(code.inputs, digit), registers(targets, digit)) for digit in digits]
