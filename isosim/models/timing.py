"""How an operation occupies a machine, as data for the schedulers."""

from typing import NamedTuple

from isosim.errors import InputError
from isosim.models.opcodes import INVERT, MULTIPLY, ON_ADDER, Kind, Opcode

MAX_CAPACITY = 255
"""The schedulers count a resource's uses in one byte."""


class Timing(NamedTuple):
    """One kind of operation. Offsets count from the cycle in which it reads its operands."""

    holds: tuple[tuple[str, int], ...]
    """Each resource that it holds one of, and at which offset."""
    write: int
    """The offset of its last register write. Its results can be read one cycle later."""
    takes_lane: bool = False
    """Whether it also takes the next of the datapath's `lanes`."""
    last_read: int = 0
    """The last offset at which a write to an operand's register would spoil the operand."""
    write_span: int = 0
    """With several results: the cycles from the first write to the last, which are evenly apart."""
    is_serial: bool = False
    """Whether each such operation of a routine waits for the result of the one before."""
    reads: tuple["Read", ...] = ()
    """Only a register file with banks needs these."""


class Read(NamedTuple):
    """One use of a read port. Each port reads one copy of the register file's banks."""

    operand: int
    copy: int
    offset: int


class SchedulingClass(NamedTuple):
    """Opcodes that share a timing."""

    opcodes: tuple[Opcode, ...]
    timing: Timing


class Lanes(NamedTuple):
    """Replicated units that are used in turn.

    The n-th use within a routine goes to lane n mod `units`, and must issue in a cycle that equals
    n modulo `phases`. A lane can be used again `interval` cycles later.
    """

    units: int
    interval: int
    phases: int = 1


class Datapath(NamedTuple):
    """A machine's units, as the timing of each of its opcodes.

    `add`, `multiply` and `invert` are short for the classes of the basic opcodes.
    """

    add: Timing | None = None
    """Also that of a subtraction and of a test."""
    multiply: Timing | None = None
    lanes: Lanes = Lanes(units=1, interval=1)
    capacities: tuple[tuple[str, int], ...] = ()
    """The resources of which there is more than one."""
    invert: Timing | None = None
    """With an inversion unit. Inversions of one routine run one after the other."""
    labels: tuple[tuple[str, str], ...] = ()
    """What `explain` calls a resource's bound, if not by its name. Resources may share a label."""
    forwarding: int = 0
    """A result can be read this many cycles sooner, as it reaches a read that is under way."""
    table: tuple[SchedulingClass, ...] = ()
    """Any other opcodes."""

    @property
    def classes(self) -> tuple[SchedulingClass, ...]:
        """Every opcode of the machine, with its timing."""
        serial = self.invert and self.invert._replace(is_serial=True)
        basic = (ON_ADDER, self.add), ((MULTIPLY,), self.multiply), ((INVERT,), serial)
        given = (SchedulingClass(opcodes, timing) for opcodes, timing in basic if timing)
        return (*given, *self.table)

    @property
    def timings(self) -> dict[Opcode, Timing]:
        """The same, by opcode."""
        return {opcode: timing for opcodes, timing in self.classes for opcode in opcodes}

    def check(self) -> None:
        """Raises `InputError`, which names the field, if no scheduler could work with this."""
        short = {"add": self.add, "multiply": self.multiply, "invert": self.invert}
        timings = {name: timing for name, timing in short.items() if timing is not None}
        timings |= {f"table[{opcodes[0].name}]": timing for opcodes, timing in self.table}
        for name, timing in timings.items():
            _check_timing(f"Datapath.{name}", timing)
        for name, kinds in ("add", {Kind.ADD, Kind.SUBTRACT}), ("multiply", {Kind.MULTIPLY}):
            if not kinds <= {opcode.kind for opcode in self.timings}:
                raise InputError(f"machine: Datapath.{name} must be a Timing, not None")
        _check_lanes(self.lanes)
        first_write = min(timing.write - timing.write_span for timing in timings.values())
        check_count("Datapath.forwarding", self.forwarding, least=0, most=first_write)
        _check_pairs("Datapath.capacities", self.capacities, "count")
        held = sorted({resource for timing in timings.values() for resource, _ in timing.holds})
        for resource, count in self.capacities:
            if resource not in held:
                raise InputError(
                    f"machine: Datapath.capacities names {resource!r}, which no operation holds; "
                    f"they hold {', '.join(map(repr, held)) or 'nothing'}"
                )
            check_count(f"the capacity of {resource!r}", count, least=1, most=MAX_CAPACITY)
        for name, timing in timings.items():
            for resource, offset in timing.holds:
                # The schedulers look for one free copy at a time, so two could be one too many.
                if timing.holds.count((resource, offset)) > 1:
                    raise InputError(
                        f"machine: Datapath.{name} holds more of {resource!r} at offset {offset} "
                        "than one; give each copy that it needs a resource of its own"
                    )


def check_count(name: str, value: object, least: int, most: int | None = None) -> None:
    """Refuses a number in a machine's description that is no integer of this range."""
    if not isinstance(value, int) or value < least or (most is not None and value > most):
        span = f"from {least} up" if most is None else f"from {least} to {most}"
        raise InputError(f"machine: {name} must be an integer {span}, not {value!r}")


def _check_timing(name: str, timing: object) -> None:
    if not isinstance(timing, Timing):
        raise InputError(f"machine: {name} must be a Timing, not {timing!r}")
    check_count(f"{name}.write", timing.write, least=1)
    check_count(f"{name}.last_read", timing.last_read, least=0, most=timing.write - 1)
    check_count(f"{name}.write_span", timing.write_span, least=0, most=timing.write - 1)
    _check_pairs(f"{name}.holds", timing.holds, "offset")
    for resource, offset in timing.holds:
        check_count(f"the offset of {resource!r} in {name}", offset, least=0, most=timing.write)


def _check_lanes(lanes: object) -> None:
    if not isinstance(lanes, Lanes):
        raise InputError(f"machine: Datapath.lanes must be a Lanes, not {lanes!r}")
    for name, count in lanes._asdict().items():
        check_count(f"Lanes.{name}", count, least=1)


def _check_pairs(name: str, pairs: object, second: str) -> None:
    def is_pair(pair: object) -> bool:
        return isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str)

    if not isinstance(pairs, tuple) or not all(map(is_pair, pairs)):
        raise InputError(
            f"machine: {name} must be a tuple of (resource, {second}) pairs, "
            f'such as (("port", 1),), not {pairs!r}'
        )
