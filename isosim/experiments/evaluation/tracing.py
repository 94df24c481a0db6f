"""Writes a window of a run's cycles as a trace.

Cycles count on from task to task, in the order in which the host starts them. Hashing is left out.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from isosim.design.machine import Build, EngineName
from isosim.errors import InputError
from isosim.experiments.evaluation.host import Host
from isosim.models.listing import register_name
from isosim.simulator.activity import Activity
from isosim.simulator.engine import Engine, Transaction, Write
from isosim.simulator.observer import Observer, TimedCall
from isosim.simulator.traces import FORMATS, Span, Trace
from isosim.writing import write_whole

DEFAULT_CYCLES = 20_000
MAX_EVENTS = 500_000

Window: TypeAlias = tuple[int, int] | str | None
"""The first cycle and the one after the last, also as START:END; or a routine's first call."""


class _Task(NamedTuple):
    start: int
    phase: str
    transaction: Transaction

    def overlaps(self, window: range) -> bool:
        return self.start < window.stop and window.start < self.start + self.transaction.run.cycles


def check_trace_name(path: Path) -> None:
    """Refuses a format that cannot be written, before any time goes into the design."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a trace's name ends in .json, for Perfetto, or in .vcd")


def write_trace(build: Build, host: Host, engine: EngineName, path: Path, window: Window) -> None:
    """`host` has run the workload. The tasks up to the window are run again, for their values."""
    observer, tasks = Observer(build.engine("simpy")), _tasks(host)
    calls = [
        call._replace(start=task.start + call.start)
        for task in tasks
        for call in observer.calls(task.transaction)
    ]
    total = sum(task.transaction.run.cycles for task in tasks)
    cycles = _cycles(window, calls, observer, total)
    trace = _trace(cycles, tasks, calls, observer, build.engine(engine))
    write_whole(path, FORMATS[path.suffix.lower()](trace))


def _tasks(host: Host) -> list[_Task]:
    phases = {id(started): phase for phase, own in host.by_phase.items() for started in own}
    tasks, start = [], 0
    for transaction in host.transactions:
        tasks.append(_Task(start, phases[id(transaction)], transaction))
        start += transaction.run.cycles
    return tasks


def _cycles(window: Window, calls: Sequence[TimedCall], observer: Observer, total: int) -> range:
    if isinstance(window, str):
        first, colon, last = window.replace(",", "").partition(":")
        if not (colon and first.isdecimal() and last.isdecimal() and len(window) < 50):
            return _first_call(window, calls, observer)
        window = int(first), int(last)
    start, end = window or (0, DEFAULT_CYCLES)
    if not 0 <= start < min(end, total):
        raise InputError(f"--window {start}:{end} holds none of this run's cycles, 0:{total}")
    return range(start, min(end, total))


def _first_call(name: str, calls: Sequence[TimedCall], observer: Observer) -> range:
    names = {call.entry: observer.routine_names[call.entry] for call in calls}
    for call in calls:
        if names[call.entry].lower() == name.lower():
            return range(call.start, call.start + call.cycles)
    raise InputError(f"--window {name}: give START:END, or one of {', '.join(names.values())}")


def _trace(
    window: range,
    tasks: Sequence[_Task],
    calls: Sequence[TimedCall],
    observer: Observer,
    engine: Engine,
) -> Trace:
    shown = [
        (call, observer.activity(call.entry, call.selector))
        for call in calls
        if call.start < window.stop and window.start < call.start + call.cycles
    ]
    events = sum(len(activity.busy) + len(activity.writes) for _, activity in shown)
    if events > MAX_EVENTS:
        raise InputError(
            f"--window holds {events:,} events, and the limit is {MAX_EVENTS:,}; "
            f"try about {len(window) * MAX_EVENTS * 9 // (events * 10):,} cycles"
        )
    spans = [
        span._replace(start=max(span.start, window.start), end=min(span.end, window.stop))
        for span in _spans(tasks, shown, observer)
        if span.start < window.stop and window.start < span.end
    ]
    used = {access.register for _, activity in shown for access in activity.reads + activity.writes}
    names = {register: register_name(observer.image, register) for register in used}
    initial, writes = _replay(window, tasks, engine, used)
    return Trace(window, spans, writes, names, initial)


def _spans(
    tasks: Sequence[_Task], calls: Sequence[tuple[TimedCall, Activity]], observer: Observer
) -> Iterator[Span]:
    for start, phase, transaction in tasks:
        name = phase if phase == transaction.task else f"{phase}: {transaction.task}"
        yield Span("task", name, start, start + transaction.run.cycles)
    for call, _ in calls:
        name = observer.routine_names[call.entry]
        yield Span("routine", name, call.start, call.start + call.cycles)
    work = [(call, busy) for call, activity in calls for busy in activity.busy]
    for call, busy in sorted(work, key=lambda item: (item[1].unit, item[1].lane)):
        track = f"{busy.unit} {busy.lane}" if busy.lanes > 1 else busy.unit
        end = min(busy.start + busy.cycles, call.cycles)
        yield Span(track, busy.action, call.start + busy.start, call.start + end)


def _replay(
    window: range, tasks: Sequence[_Task], engine: Engine, used: set[int]
) -> tuple[dict[int, int], list[Write]]:
    """The registers as the window opens, and its writes. Only the tasks in it keep a record."""
    initial: dict[int, int | None] = {}
    writes = []
    for task in (task for task in tasks if task.start < window.stop):
        transaction = task.transaction
        for register, value in transaction.written.items():
            engine.write(register, value)
            if task.start > window.start and register in used:
                writes.append(Write(task.start, register, value))
        if task.start <= window.start:
            initial = {register: engine.read(register) for register in used}
        for write in engine.run(transaction.port, transaction.key, task.overlaps(window)).writes:
            if task.start + write.cycle in window:
                writes.append(write._replace(cycle=task.start + write.cycle))
            elif task.start + write.cycle < window.start:
                initial[write.register] = write.value
    known = {at: value for at, value in initial.items() if at in used and value is not None}
    return known, writes
