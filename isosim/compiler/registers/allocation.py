"""Allocates registers to the values inside one routine, and slows it down if there are too few."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import NamedTuple

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.compiler.registers.banking import assign_banks
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.registers.layout import Layout
from isosim.compiler.registers.pressure import least_scratch, limited
from isosim.compiler.scheduling.schedule import Schedule


class RegisterPool(NamedTuple):
    """Where a routine may keep its own values: above the layout, and in `borrowed` registers."""

    layout: Layout
    banks: int
    borrowed: tuple[int, ...] = ()

    def registers(self, bank: int) -> Iterator[int]:
        """Those of one bank, in the order in which they are taken. There is no last one."""
        every = chain(self.borrowed, count(self.layout.scratch_base))
        return (register for register in every if register % self.banks == bank)


@dataclass(frozen=True, eq=False)
class Allocation:
    """A schedule whose every value has a register."""

    schedule: Schedule
    scratch: dict[int, int]
    """The register of each value that has no target."""
    depth: int
    """That of the smallest register file that holds it."""


@cached(1024)
def allocate(schedule: Schedule, pool: RegisterPool) -> Allocation:
    """With as few registers as this schedule allows. Banks may delay some of its operations."""
    by_bank: list[set[int] | None] = [None]
    if pool.banks > 1:
        schedule, banks = assign_banks(schedule, pool.layout, pool.banks)
        by_bank = [{value for value in banks if banks[value] == at} for at in range(pool.banks)]
    scratch: dict[int, int] = {}
    for bank, values in enumerate(by_bank):
        numbers = allocate_scratch(
            schedule.code, schedule.last_reads, schedule.first_writes, values, schedule.writes
        )
        registers = list(islice(pool.registers(bank), max(numbers.values(), default=-1) + 1))
        scratch |= {value: registers[number] for value, number in numbers.items()}
    highest = max(scratch.values(), default=-1)
    return Allocation(schedule, scratch, max(pool.layout.scratch_base, highest + 1))


def allocate_under_pressure(
    schedule: Schedule, pool: RegisterPool, depth: int, reschedule: Callable[[Code], Schedule]
) -> Allocation:
    """The routine with fewer values in flight, so that it fits `depth` registers.

    If it cannot, the result is the smallest that there is.
    """
    least = least_scratch(schedule.code)
    limit = max(least, len(pool.borrowed) + depth - pool.layout.scratch_base)
    while True:
        allocation = allocate(reschedule(limited(schedule.code, schedule.reads, limit)), pool)
        # Banks do not fill evenly, so a row within the limit may still not fit.
        if allocation.depth <= depth or limit == least:
            return allocation
        limit -= 1
