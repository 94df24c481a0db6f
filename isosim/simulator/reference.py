"""The parts of the SimPy engine that machines share: the sequencer, units, wires and registers.

Each unit is a process. A value is put on a wire for a later cycle than the one that computes it,
so the order of events within a cycle cannot change a result.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import simpy

from isosim.errors import HazardError, InputError
from isosim.models.image import Image, Port
from isosim.models.sequencer import SLOT_REGISTERS, STRIDES, SequencerTiming
from isosim.simulator.activity import Access, Activity, Busy
from isosim.simulator.engine import Engine, RoutineUse, TaskRun, Write

T = TypeVar("T")
Process: TypeAlias = Generator[simpy.Event, Any, None]

_RUNAWAY_BITS = 1 << 16
"""Far wider than any register, yet narrow enough that a run which gets there has not stalled."""


class Selector(NamedTuple):
    """What moves a routine's addresses in one call. One of the two is always 0."""

    slot: int
    key_digit: int


class Wire(Generic[T]):
    """A pipeline's output. Each value is there for exactly one cycle."""

    def __init__(self) -> None:
        self._values: dict[int, T] = {}

    def drive(self, cycle: int, value: T) -> None:
        """Makes the value appear in that cycle."""
        self._values[cycle] = value

    def sample(self, cycle: int) -> T | None:
        """The value that is due in this cycle, or None if there is none."""
        return self._values.get(cycle)

    def drain(self, cycle: int) -> bool:
        """Forget every value, and tell whether all were due by `cycle`."""
        done = all(due <= cycle for due in self._values)
        self._values.clear()
        return done


class Unit(Generic[T]):
    """A process that carries out one command in each cycle in which it gets one."""

    def __init__(self, env: simpy.Environment, act: Callable[[int, T], None]) -> None:
        self._env = env
        self._next = env.event()
        env.process(self._serve(act))

    def send(self, command: T) -> None:
        """The unit acts on it in the present cycle."""
        self._next.succeed(command)

    def _serve(self, act: Callable[[int, T], None]) -> Process:
        while True:
            command = yield self._next
            self._next = self._env.event()
            act(int(self._env.now), command)


class Registers:
    """The register file's contents. A machine checks the rules of its own ports."""

    def __init__(self, count: int, image: Image) -> None:
        self.count = count
        self.values = dict(image.constants)
        self.trace: list[Write] | None = None
        self.activity: Activity | None = None
        self._scratch_base = image.scratch_base
        self._live_scratch: set[int] = set()

    def read(self, cycle: int, register: int) -> int:
        """A register that holds nothing, or scratch of an earlier call, is a hazard."""
        self._check_address(cycle, register)
        live = self.values if register < self._scratch_base else self._live_scratch
        if register not in live:
            detail = f"register {register} is read before it is written"
            raise HazardError("unwritten register", cycle, detail)
        if self.activity is not None:
            self.activity.reads.append(Access(cycle, register))
        return self.values[register]

    def write(self, cycle: int, register: int, value: int) -> None:
        """The value is there at once, so the machine decides when it may be read."""
        self._check_address(cycle, register)
        # Each unreduced product doubles the width, so the run would never end.
        if isinstance(value, int) and value.bit_length() > _RUNAWAY_BITS:
            detail = f"register {register} gets {value.bit_length():,} bits; reduce it modulo p"
            raise HazardError("overflow", cycle, detail)
        self.values[register] = value
        self._live_scratch.add(register)
        if self.trace is not None:
            self.trace.append(Write(cycle, register, value))
        if self.activity is not None:
            self.activity.writes.append(Access(cycle, register))

    def end_routine(self) -> None:
        """From now on the scratch registers count as unwritten."""
        self._live_scratch.clear()

    def _check_address(self, cycle: int, register: int) -> None:
        if register >= self.count:
            raise HazardError("bad address", cycle, f"there is no register {register}")


class ReferenceEngine(Engine):
    """Walks the strategy ROM. A machine supplies its units and the running of one routine."""

    name = "simpy"

    names_routine_of_hazard: ClassVar[bool] = True
    """Whether a hazard's detail says in which routine it arose, and where that call began."""

    def __init__(self, registers: int, timing: SequencerTiming, image: Image) -> None:
        self.image = image
        self.registers = Registers(registers, image)
        self.products = self.additions = 0
        """Counted by the units, and cleared before each call."""
        self.timing = timing
        self._running: tuple[int, int] | None = None
        """The entry and the first cycle of the call that is under way."""

    def power_up(self, env: simpy.Environment) -> None:
        """Start the units' processes for one task, if the machine has any."""

    @abstractmethod
    def routine(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        """Run from the routine's first cycle to just after its last."""

    def address(self, register: int, indexed: int, selector: Selector) -> int:
        """The register, or the word of two, that an instruction's address reaches in this call.

        At the bottom of the file, the key's digit is XORed into it. One bit is a ladder's swap, and
        several pick from a table. An `indexed` address moves up the queue, to the call's slot.
        """
        if register < self.image.swapped_registers:
            register ^= selector.key_digit
        stride = SLOT_REGISTERS // self.image.parts
        return register + selector.slot * stride if indexed else register

    def occupy(self, busy: Busy) -> None:
        """Units report their work here, for `explain` and traces."""
        if self.registers.activity is not None:
            self.registers.activity.busy.append(busy)

    def observe(self, entry: int, selector: Selector) -> Activity:
        """One call of a routine alone, on variables that are all zero."""
        env, activity = simpy.Environment(), Activity()
        zeros = dict.fromkeys(range(self.image.scratch_base), 0)
        self.registers.values = zeros | dict(self.image.constants)
        self.registers.activity = activity
        self.power_up(env)
        env.run(env.process(self._call(env, entry, selector)))
        self.registers.end_routine()
        activity.cycles, self.registers.activity = int(env.now), None
        return activity

    def write(self, register: int, value: int) -> None:
        """Sets a register from outside. It takes no cycle, and is in no trace."""
        self.registers.values[register] = value
        if self.image.parts == 2 and register % 2 == 0:
            self.registers.values[register + 1] = 0

    def read(self, register: int) -> int | None:
        """The register's value, or None if nothing was ever written to it."""
        return self.registers.values.get(register)

    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Runs one task on a clock that starts at 0. A hazard raises `HazardError`."""
        env = simpy.Environment()
        calls: Counter[RoutineUse] = Counter()
        jumps: list[bool] = []
        self.registers.trace = [] if trace else None
        self.power_up(env)
        try:
            env.run(env.process(self._sequence(env, port, key, calls, jumps)))
        except HazardError as hazard:
            # It is caught here, as a unit's own process raises outside the routine's generator.
            if self._running is None or not self.names_routine_of_hazard:
                raise
            raise self._located(hazard, *self._running) from hazard
        finally:
            self._running = None
        uses = sorted(use._replace(calls=count) for use, count in calls.items())
        return TaskRun(int(env.now), uses, self.registers.trace or [], jumps)

    def _located(self, hazard: HazardError, entry: int, start: int) -> HazardError:
        """A schedule counts from its routine's first cycle, and a hazard from its task's."""
        names = {address: name for name, address in self.image.routines.items()}
        place = f"in the routine {names.get(entry, entry)}, which began at cycle {start}"
        return HazardError(hazard.kind, hazard.cycle, f"{hazard.detail} ({place})")

    def _call(self, env: simpy.Environment, entry: int, selector: Selector) -> Process:
        process = self.routine(env, entry, selector)
        if not isinstance(process, Generator):
            raise InputError(
                f"machine: {type(self).__name__}.routine must be a generator, "
                "which lets a cycle pass with `yield env.timeout(1)`"
            )
        return process

    def _sequence(
        self,
        env: simpy.Environment,
        port: Port,
        key: int,
        calls: Counter[RoutineUse],
        jumps: list[bool],
    ) -> Process:
        """Follows the strategy ROM, and records its `calls` and `jumps`."""
        yield env.timeout(self.timing.task)
        address = port.first_step
        while address < len(self.image.strategy):
            step = self.image.step(address)
            if step.repeat == 0 or step.key_step not in STRIDES:
                raise HazardError("bad instruction", int(env.now), f"step {address} is not valid")
            yield env.timeout(self.timing.step)
            for run in range(step.repeat):
                yield env.timeout(self.timing.call)
                start, stride = int(env.now), STRIDES[step.key_step]
                selector = Selector(step.index, 0)
                if stride:
                    position = (step.index + run * stride) * port.digit_bits
                    if not 0 <= position < port.key_bits:
                        raise HazardError("bad address", start, "the step runs past the key")
                    selector = Selector(0, (key >> position) % (1 << port.digit_bits))
                self.products = self.additions = 0
                self._running = step.entry, start
                yield from self._call(env, step.entry, selector)
                self._running = None
                self.registers.end_routine()
                cycles = int(env.now) - start
                calls[RoutineUse(step.entry, 1, cycles, self.products, self.additions)] += 1
            if step.last:
                return
            address += 1
            if step.jumps:
                if len(jumps) == port.most_jumps:
                    detail = "the task runs past its loops' bounds"
                    raise HazardError("endless loop", int(env.now), detail)
                jumps.append(self._flag(int(env.now)))
                if jumps[-1]:
                    address = step.target
                yield env.timeout(self.timing.jump)
        raise HazardError("bad address", int(env.now), "the task runs past the strategy ROM")

    def _flag(self, cycle: int) -> bool:
        register = self.image.flag_register
        if register is None or register not in self.registers.values:
            raise HazardError("unwritten register", cycle, "a jump has no flag to go by")
        return bool(self.registers.values[register])
