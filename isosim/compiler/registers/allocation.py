"""Finds registers for the values inside one routine, and slows it down if there are too few."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.compiler.registers.banking import bank
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.registers.layout import Layout
from isosim.compiler.registers.pressure import least_scratch, limited
from isosim.compiler.scheduling.schedule import Schedule
from isosim.models.timing import Banks


class Room(NamedTuple):
    """Where a routine may keep its own values: above the layout, and in `borrowed` registers."""

    layout: Layout
    banks: Banks | None
    borrowed: tuple[int, ...] = ()

    def registers(self) -> Iterator[int]:
        """In the order in which they are taken. There is no last one."""
        return chain(self.borrowed, count(self.layout.scratch_base))


@dataclass(frozen=True, eq=False)
class Housed:
    """A schedule whose every value has a register."""

    schedule: Schedule
    scratch: dict[int, int]
    """The register of each operation that has no target."""
    depth: int
    """That of the smallest register file that holds it."""


@cached(1024)
def house(schedule: Schedule, room: Room) -> Housed:
    """With as few registers as this schedule allows. Banks may delay some of its operations."""
    if room.banks is None:
        numbers = allocate_scratch(schedule.code, schedule.last_reads, schedule.writes)
        registers = list(islice(room.registers(), max(numbers.values(), default=-1) + 1))
        scratch = {at: registers[number] for at, number in numbers.items()}
    else:
        schedule, banks = bank(schedule, room.layout, room.banks)
        scratch = {}
        for number in range(room.banks.number):
            values = {at for at in banks if banks[at] == number}
            numbers = allocate_scratch(schedule.code, schedule.last_reads, schedule.writes, values)
            in_bank = (at for at in room.registers() if at % room.banks.number == number)
            registers = list(islice(in_bank, len(values)))
            scratch |= {at: registers[number] for at, number in numbers.items()}
    highest = max(scratch.values(), default=-1)
    return Housed(schedule, scratch, max(room.layout.scratch_base, highest + 1))


def squeeze(
    schedule: Schedule, room: Room, depth: int, reschedule: Callable[[Code], Schedule]
) -> Housed:
    """The routine with fewer values in flight, so that it fits `depth` registers.

    If it cannot, the result is the smallest that there is.
    """
    least = least_scratch(schedule.code)
    limit = max(least, len(room.borrowed) + depth - room.layout.scratch_base)
    while True:
        housed = house(reschedule(limited(schedule.code, schedule.reads, limit)), room)
        # Banks do not fill evenly, so a row within the limit may still not fit.
        if housed.depth <= depth or limit == least:
            return housed
        limit -= 1
