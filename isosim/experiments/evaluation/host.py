"""The host of a simulated core: it moves values in and out, and keeps the accounts."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from isosim.algorithms.element import Pair
from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.program import Program
from isosim.algorithms.workload import TaskRunner
from isosim.design.machine import Build, EngineName
from isosim.errors import InputError
from isosim.models.image import Image, Port
from isosim.simulator.engine import Engine, Hashing, Transaction, read_outputs


class Host(TaskRunner):
    """Runs a workload's tasks on one engine of a build.

    With `trace`, each transaction keeps every register write of its task. Given the `program`, the
    host itself computes those of its tasks whose modulus the machine does not have.
    """

    def __init__(
        self,
        build: Build,
        modulus: int,
        engine: EngineName,
        trace: bool = False,
        program: Program | None = None,
    ) -> None:
        _check_build(build)
        self.transactions: list[Transaction] = []
        """One for each task that was started, in order."""
        self.by_phase: dict[str, list[Transaction]] = defaultdict(list)
        self.hashings: list[Hashing] = []
        """One for each SHAKE256, in order."""
        self.cycles: Counter[str] = Counter()
        """By phase."""
        self.hash_cycles: Counter[str] = Counter()
        """The part of `cycles` that went into hashing."""
        self._build, self._modulus, self._trace = build, modulus, trace
        self._engine_asked_for, self._plain = engine, program and PlainRunner(program)
        self.own_tasks = [
            task.name
            for task in (program.tasks if program else ())
            if task.modulus not in (None, modulus) and task.name not in build.image.tasks
        ]
        """Those that it computes itself, in no counted cycle."""
        start = time.perf_counter()
        self._engine = build.engine(engine)
        self.engine_seconds = time.perf_counter() - start
        """The wall-clock time spent in the engine."""
        if not isinstance(self._engine, Engine):
            raise InputError(
                f"machine: {type(build).__name__}.engine must return an instance of a "
                f"ReferenceEngine, not {self._engine!r}"
            )

    @property
    def notes(self) -> tuple[str, ...]:
        """For the result: which engine ran, if it is not the one that was asked for."""
        asked, ran = self._engine_asked_for, self._engine.name
        if ran == asked:
            return ()
        return (f"This machine has no {asked} engine, so its {ran} engine ran.",)

    def calls(self, phases: Iterable[str]) -> Counter[int]:
        """How often these phases called each routine, by its entry in the image."""
        calls = Counter[int]()
        for phase in phases:
            for transaction in self.by_phase.get(phase, ()):
                for use in transaction.run.routines:
                    calls[use.entry] += use.calls
        return calls

    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        """Writes the inputs, runs the task, and reads its outputs. The cycles go to `phase`."""
        if self._plain and task in self.own_tasks:
            return self._plain.run(phase, task, values, key)
        port = self._build.image.tasks.get(task)
        if port is None:
            raise InputError(f"task {task} has no steps in the image; give it at least one Call")
        start = time.perf_counter()
        written = self._write_inputs(port, values)
        run = self._engine.run(port, key, self._trace)
        read = read_outputs(self._engine, port)
        self.engine_seconds += time.perf_counter() - start

        transaction = Transaction(task, port, written, key, run, read)
        self.transactions.append(transaction)
        self.by_phase[phase].append(transaction)
        self.cycles[phase] += run.cycles
        return {
            name: self._element(port, [read[register] for register in registers])
            for name, registers in port.outputs.items()
        }

    def shake256(self, phase: str, data: bytes, length: int) -> bytes:
        """A library gives the digest, and the machine says how many cycles it would take."""
        cycles = self._build.hash_cycles(len(data), length)
        self.cycles[phase] += cycles
        self.hash_cycles[phase] += cycles
        digest = hashlib.shake_256(data).digest(length)
        self.hashings.append(Hashing(phase, data, digest, self._build.keccak_unit))
        return digest

    def _write_inputs(self, port: Port, values: Mapping[str, Pair]) -> dict[int, int]:
        written: dict[int, int] = {}
        for name, registers in port.inputs.items():
            # A variable in GF(p) has one register, and its imaginary part is dropped.
            written.update(zip(registers, values[name], strict=False))
        for register, value in written.items():
            self._engine.write(register, value)
        return written

    def _element(self, port: Port, parts: list[int]) -> Pair:
        """A machine may leave a result partly reduced, such as below 2p."""
        imaginary = parts[1] if len(parts) == 2 else 0
        modulus = port.modulus or self._modulus
        return parts[0] % modulus, imaginary % modulus


def _check_build(build: object) -> None:
    """A user's machine gives the build, and the host is the first to use it."""
    if not isinstance(build, Build):
        raise InputError(f"machine: the keys' method load must return a Build, not {build!r}")
    if not isinstance(getattr(build, "image", None), Image):
        raise InputError(
            f"machine: {type(build).__name__} must keep the image that load gets, as self.image"
        )
