"""The native engine: the Rust kernel behind the `Engine` interface."""

import struct
from collections.abc import Mapping, Sequence

from isosim.errors import HazardError, InputError
from isosim.kernel import execute
from isosim.models.image import Image, Port
from isosim.models.sequencer import STRIDES, SequencerTiming
from isosim.models.words import Field
from isosim.simulator.engine import Engine, RoutineUse, TaskRun, Write


class NativeEngine(Engine):
    """One core in the kernel. It decodes and checks a routine once, and then replays it."""

    def __init__(
        self, model: str, machine: Mapping[str, object], timing: SequencerTiming, image: Image
    ) -> None:
        """`machine` holds the tables that the kernel's decoder named `model` reads."""
        sequencer = {
            "rom": _as_bytes(image.strategy),
            "strides": [STRIDES[code] for code in sorted(STRIDES)],
            "timing": timing,
            "flag_register": image.flag_register,
            "parts": image.parts,
            **dict.fromkeys(("jumps", "target"), Field(0, 0)),
            **image.step_format.fields,
        }
        try:
            self._core = execute.load(model, machine, sequencer, *packed_words(image.program))
        except ValueError as error:
            raise InputError(str(error)) from None
        for register, value in sorted(image.constants.items()):
            self.write(register, value)

    def write(self, register: int, value: int) -> None:
        """Raises `HazardError` if there is no such register, or if it cannot hold the value."""
        try:
            execute.write(self._core, register, to_bytes(value))
        except execute.Fault as fault:
            raise HazardError(*fault.args) from None

    def read(self, register: int) -> int | None:
        """The register's value, or None if nothing was ever written to it."""
        value = execute.read(self._core, register)
        return None if value is None else _from_bytes(value)

    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Runs one task. A fault that the kernel finds is raised as `HazardError`."""
        positions = range(0, port.key_bits, port.digit_bits)
        digits = bytes((key >> position) % (1 << port.digit_bits) for position in positions)
        try:
            cycles, uses, writes, jumps = execute.run(
                self._core, port.first_step, digits, port.most_jumps, trace
            )
        except execute.Fault as fault:
            raise HazardError(*fault.args) from None
        return TaskRun(
            cycles,
            [RoutineUse(*use) for use in uses],
            [Write(cycle, register, _from_bytes(value)) for cycle, register, value in writes],
            jumps,
        )


def to_bytes(value: int) -> bytes:
    """A number as the kernel takes it."""
    return value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)


def packed_words(program: Sequence[int]) -> tuple[bytes, int]:
    """The words as bytes, and the bytes of each. Words of 64 bits are much quicker to convert."""
    try:
        return _as_bytes(program), 8
    except struct.error:
        return b"".join(word.to_bytes(16, "little") for word in program), 16


def _as_bytes(words: Sequence[int]) -> bytes:
    # Unlike `struct.pack`, a `Struct` takes the words without copying their tuple.
    return struct.Struct(f"<{len(words)}Q").pack(*words)


def _from_bytes(value: bytes) -> int:
    return int.from_bytes(value, "little", signed=True)
