"""Watches an image run on the reference engine: each routine once, and the calls between them."""

from collections.abc import Iterator
from typing import NamedTuple

from isosim.errors import CheckError, InputError
from isosim.models.sequencer import STRIDES, Step
from isosim.simulator.activity import Activity
from isosim.simulator.engine import Engine, Transaction
from isosim.simulator.reference import ReferenceEngine, Selector


class TimedCall(NamedTuple):
    """One call of the routine at `entry`, placed in time."""

    start: int
    """Counted from the task's start."""
    cycles: int
    entry: int
    selector: Selector


class Observer:
    """Timing does not depend on data, so one call stands for all with the same selector."""

    def __init__(self, engine: Engine) -> None:
        if not isinstance(engine, ReferenceEngine):
            raise InputError("machine: this one has no SimPy engine to watch")
        self.image = engine.image
        self.routine_names = {entry: name for name, entry in self.image.routines.items()}
        self._engine = engine
        self._seen: dict[tuple[int, Selector], Activity] = {}

    def activity(self, entry: int, selector: Selector) -> Activity:
        """What the units do in such a call. It is simulated the first time that it is asked for."""
        if (entry, selector) not in self._seen:
            self._seen[entry, selector] = self._engine.observe(entry, selector)
        return self._seen[entry, selector]

    def _steps_taken(self, transaction: Transaction) -> Iterator[Step]:
        """In the order in which they ran, by the jumps that the engine recorded."""
        address, jumps = transaction.port.first_step, iter(transaction.run.jumps)
        while True:
            yield (step := self.image.step(address))
            if step.last:
                return
            address = step.target if step.jumps and next(jumps) else address + 1

    def calls(self, transaction: Transaction) -> list[TimedCall]:
        """Every call of a task that has run. Their cycles must add up to the engine's count."""
        port, timing, calls = transaction.port, self._engine.timing, []
        cycles = {use.entry: use.cycles for use in transaction.run.routines}
        now = timing.task
        for step in self._steps_taken(transaction):
            now += timing.step
            for run in range(step.repeat):
                selector = Selector(step.index, 0)
                if stride := STRIDES[step.key_step]:
                    digits = transaction.key >> (step.index + run * stride) * port.digit_bits
                    selector = Selector(0, digits % (1 << port.digit_bits))
                calls.append(TimedCall(now + timing.call, cycles[step.entry], step.entry, selector))
                now += timing.call + cycles[step.entry]
            now += timing.jump * step.jumps
        if now != transaction.run.cycles:
            raise CheckError(
                f"the calls of {transaction.task} add up to {now:,} cycles, "
                f"and the engine counted {transaction.run.cycles:,}"
            )
        return calls
