"""Fits a schedule to a banked register file: picks each value's bank, and waits where none fits."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple, TypeAlias

from isosim.algorithms.state import Choice
from isosim.compiler.code import Cell, Code, Constant, Operand, Operation, is_indexed
from isosim.compiler.registers.layout import Layout
from isosim.compiler.scheduling.schedule import Schedule, scheduling_problem
from isosim.models.timing import Timing


class Banked(NamedTuple):
    """A schedule in which no bank is asked for too much in any cycle."""

    schedule: Schedule
    banks: dict[int, int]
    """Of each value that needs a scratch register."""


_Access: TypeAlias = tuple[int, int, int]
"""One use of one port of a bank: the cycle, the copy of the banks, and the bank.

A write goes to all copies, and has `_WRITE`. A plain tuple is several times quicker to make.
"""

_WRITE = -1


def assign_banks(schedule: Schedule, layout: Layout, banks: int) -> Banked:
    """No operation starts sooner than in `schedule`, and one without a clash stays where it is."""
    return _Banker(schedule, layout, banks).run()


class _Banker:
    """Places the operations again, in the order of their reads."""

    def __init__(self, schedule: Schedule, layout: Layout, banks: int) -> None:
        self._schedule, self._layout, self._banks = schedule, layout, banks
        self._operations = list(schedule.code.operations)
        self._reads = list(schedule.reads)
        self._chosen: dict[int, int] = {}
        self._known: dict[Operand, tuple[int, ...]] = {}
        """The banks of each cell and constant, and of each value once it has any."""
        self._taken: dict[_Access, Operand] = {}
        self._held = defaultdict[tuple[str, int], int](int)
        self._turns: list[int] = []
        self._capacities = dict(schedule.datapath.capacities)
        self._unread = Counter(o for operation in self._operations for o in operation.operands)
        self._load = [0] * banks
        """By bank, the values that wait for a reader."""
        self._rivals = self._planned_rivals()
        for operand in (*self._unread, *schedule.code.targets):
            if not isinstance(home := schedule.code.home(operand), int):
                self._known[operand] = self._banks_of(home)

    def run(self) -> Banked:
        schedule, needs = self._schedule, defaultdict(list)
        for first, then, distance in scheduling_problem(schedule.code, schedule.datapath).edges:
            needs[then].append((first, distance))
        for at in sorted(range(len(self._operations)), key=schedule.reads.__getitem__):
            ready = [self._reads[first] + distance for first, distance in needs[at]]
            cycle = max([schedule.reads[at], *ready])
            while not self._place(at, cycle):
                cycle += 1
        code = Code(tuple(self._operations), schedule.code.targets, schedule.code.ordering)
        return Banked(Schedule(code, self._reads, schedule.datapath), self._chosen)

    def _planned_rivals(self) -> dict[Operand, list[Operand]]:
        """The values that the schedule reads on one copy in one cycle, or writes together."""
        together: dict[tuple[int, int], list[Operand]] = defaultdict(list)
        for at, operation in enumerate(self._operations):
            for value, cycle in self._writes(at, self._reads[at]):
                together[cycle, _WRITE].append(value)
            for operand, copy, offset in self._schedule.timings[at].reads:
                together[self._reads[at] + offset, copy].append(operation.operands[operand])
        rivals: dict[Operand, list[Operand]] = defaultdict(list)
        for group in (group for group in together.values() if len(group) > 1):
            for member in group:
                rivals[member] += [other for other in group if other != member]
        return rivals

    def _writes(self, at: int, read: int) -> list[tuple[int, int]]:
        """Each result of the operation with the cycle of its write, if it is read in this cycle."""
        results, timing = self._operations[at].results, self._schedule.timings[at]
        if len(results) == 1:
            return [(results[0], read + timing.write - timing.write_span)]
        step = timing.write_span // (len(results) - 1)
        first = read + timing.write - timing.write_span
        return [(value, first + step * number) for number, value in enumerate(results)]

    def _banks_of(self, operand: Cell | Constant) -> tuple[int, ...]:
        """A choice by the key counts for every register that a digit can pick."""
        register = self._layout.register(operand)
        location = operand.location if isinstance(operand, Cell) else None
        picks = location.options if isinstance(location, Choice) and location.by == "key" else ()
        banks = ((register ^ digit) % self._banks for digit in range(len(picks) or 1))
        return tuple(dict.fromkeys(banks))

    def _place(self, at: int, cycle: int) -> bool:
        """Books the operation in this cycle, if everything that it needs is free."""
        timing = self._schedule.timings[at]
        if not self._has_units(timing, cycle):
            return False
        written: dict[_Access, int] = {}
        for value, write in self._writes(at, cycle):
            if not (banks := self._write_banks(value, write, written)):
                return False
            written |= {(write, _WRITE, bank): value for bank in banks}
        if not self._book_reads(at, cycle):
            return False
        operation, self._reads[at] = self._operations[at], cycle
        self._taken |= written
        for resource, offset in timing.holds:
            self._held[resource, cycle + offset] += 1
        if timing.takes_lane:
            self._turns.append(cycle)
        for operand in operation.operands:
            self._unread[operand] -= 1
            if isinstance(operand, int) and operand in self._chosen and not self._unread[operand]:
                self._load[self._chosen[operand]] -= 1
        for (_, _, bank), value in written.items():
            if value not in self._known:
                self._chosen[value], self._known[value] = bank, (bank,)
                self._load[bank] += 1
        return True

    def _has_units(self, timing: Timing, cycle: int) -> bool:
        units, interval, phases = self._schedule.datapath.lanes
        turns = self._turns
        if timing.takes_lane and (
            (cycle - len(turns)) % phases
            or (turns and cycle < turns[-1])
            or (len(turns) >= units and cycle < turns[-units] + interval)
        ):
            return False
        return all(
            self._held[resource, cycle + offset] < self._capacities.get(resource, 1)
            for resource, offset in timing.holds
        )

    def _book_reads(self, at: int, cycle: int) -> bool:
        """Books the ports for the first form of the operation that finds them free, if any does."""
        for form in self._forms(self._operations[at]):
            accesses = {
                (cycle + offset, copy, bank): form.operands[operand]
                for operand, copy, offset in self._schedule.timings[at].reads
                for bank in self._known[form.operands[operand]]
            }
            # Two ports may share a bank if they read the same register.
            if all(self._taken.get(use, operand) == operand for use, operand in accesses.items()):
                self._taken |= accesses
                self._operations[at] = form
                return True
        return False

    def _write_banks(self, value: int, cycle: int, own: Container[_Access]) -> tuple[int, ...]:
        """Those that it takes beside its operation's `own` writes, or none if it has to wait."""
        accesses = ((cycle, _WRITE, bank) for bank in range(self._banks))
        free = [use[-1] for use in accesses if use not in self._taken and use not in own]
        if fixed := self._known.get(value):
            return fixed if set(fixed) <= set(free) else ()
        clashes = [bank for rival in self._rivals[value] for bank in self._known.get(rival, ())]
        return tuple(sorted(free, key=lambda bank: (clashes.count(bank), self._load[bank]))[:1])

    def _forms(self, operation: Operation) -> Iterator[Operation]:
        """Exchanging the operands sends each to the other copy. Only the left reaches a slot."""
        yield operation
        left = self._schedule.code.home(operation.operands[0])
        if operation.opcode.commutes and not is_indexed(left):
            yield operation._replace(operands=operation.operands[::-1])
