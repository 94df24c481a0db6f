"""Groups a routine's operations into chains, which are what the schedulers place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isosim.compiler.code import Code, Operation, values_among
from isosim.compiler.scheduling.schedule import timing_table
from isosim.kernel.schedule import Problem
from isosim.machines.fourq.model.timing import LANES, SumChain
from isosim.models.opcodes import ADD, MULTIPLY, SUBTRACT

_RESOURCES = ("adder", "ram")


class Style(NamedTuple):
    """Long chains spare the RAM but are harder to place, so no style is best for all routines."""

    wait: int
    after_sum: int
    after_product: int
    """The most sums that go on from a sum, and from a product."""


class Group(NamedTuple):
    """Operations that pass their results on inside the adder, and so are placed as one."""

    chain: SumChain
    members: tuple[int, ...]
    """The positions of its operations."""


def forwardable(code: Code, operation: Operation) -> list[int]:
    """The operations of which one may pass its result on from the adder's output register."""
    count = {ADD: 2, SUBTRACT: 1}.get(operation.opcode, 0)
    return [code.producers[value] for value in values_among(operation.operands[:count])]


def group(code: Code, style: Style) -> tuple[Group, ...]:
    """In the order of their last operations, which is an order that can be run."""
    operations = code.operations
    uses = Counter(need for needs in code.needs for need in needs)
    # A chain may not grow past an operation that overwrites what one of its members reads.
    deadlines = [len(operations)] * len(operations)
    for reader, writer in code.overwrites:
        deadlines[reader] = min(deadlines[reader], writer)
    by_last: dict[int, tuple[int, ...]] = {}

    def is_product(members: tuple[int, ...]) -> bool:
        return operations[members[0]].opcode is MULTIPLY

    def extensible(producers: Sequence[int], at: int) -> Iterator[int]:
        for last in producers:
            if uses[last] == 1 and operations[last].results[0] not in code.targets:
                members = by_last[last]
                room = style.after_product if is_product(members) else style.after_sum
                if len(members) <= room and all(at <= deadlines[member] for member in members):
                    yield last

    for at, operation in enumerate(operations):
        last = max(extensible(forwardable(code, operation), at), default=None)
        by_last[at] = (at,) if last is None else (*by_last.pop(last), at)
    return tuple(
        Group(SumChain(is_product(members), len(members), style.wait), members)
        for members in by_last.values()
    )


def scheduling_problem(code: Code, groups: Sequence[Group]) -> Problem:
    """The groups as a scheduler's operations, with the distances that their reads need."""
    places = {
        at: (number, read)
        for number, (chain, members) in enumerate(groups)
        for at, read in zip(members, chain.reads, strict=True)
    }
    edges = []
    for at, needs in enumerate(code.needs):
        then, read = places[at]
        for first, _ in (places[need] for need in needs):
            edges.append((first, then, groups[first].chain.write + 1 - read))
    for reader, writer in code.overwrites:
        (first, read), (then, _) = places[reader], places[writer]
        edges.append((first, then, read + 1 - groups[then].chain.write))
    kinds = sorted({chain for chain, _ in groups})
    return Problem(
        [timing_table(chain.timing, _RESOURCES) for chain in kinds],
        [1] * len(_RESOURCES),
        LANES,
        [kinds.index(chain) for chain, _ in groups],
        [(first, then, max(1, gap)) for first, then, gap in edges if first != then],
    )
