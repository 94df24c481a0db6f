"""The host of a simulated core: it moves values in and out, and keeps the accounts."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Mapping

from isosim.algorithms.element import Pair
from isosim.algorithms.workload import TaskRunner
from isosim.design.machine import Build, EngineName
from isosim.errors import CheckError
from isosim.simulator.engine import Transaction


class Host(TaskRunner):
    def __init__(self, build: Build, modulus: int, engine: EngineName, trace: bool = False) -> None:
        self.transactions: list[Transaction] = []
        self.by_phase: dict[str, list[Transaction]] = defaultdict(list)
        self.cycles: Counter[str] = Counter()
        self.hash_cycles: Counter[str] = Counter()
        """The part of `cycles` that went into hashing."""
        self._build, self._modulus, self._trace = build, modulus, trace
        start = time.perf_counter()
        self._engine = build.engine(engine)
        self.engine_seconds = time.perf_counter() - start

    def run(self, phase: str, task: str, values: Mapping[str, Pair], key: int) -> dict[str, Pair]:
        port, start = self._build.image.tasks[task], time.perf_counter()
        written = {
            register: part
            for name, registers in port.inputs.items()
            for register, part in zip(registers, values[name], strict=False)
        }
        for register, value in written.items():
            self._engine.write(register, value)
        run = self._engine.run(port, key, self._trace)
        read = {one: self._read(one) for registers in port.outputs.values() for one in registers}
        self.engine_seconds += time.perf_counter() - start
        self.transactions.append(Transaction(task, port, written, key, run, read))
        self.by_phase[phase].append(self.transactions[-1])
        self.cycles[phase] += run.cycles
        outputs = {}
        for name, registers in port.outputs.items():
            real, imaginary, *_ = *(read[one] % self._modulus for one in registers), 0
            outputs[name] = real, imaginary
        return outputs

    def shake256(self, phase: str, data: bytes, length: int) -> bytes:
        cycles = self._build.hash_cycles(len(data), length)
        self.cycles[phase] += cycles
        self.hash_cycles[phase] += cycles
        return hashlib.shake_256(data).digest(length)

    def _read(self, register: int) -> int:
        value = self._engine.read(register)
        if value is None:
            raise CheckError(f"output register {register} was never written")
        return value
