from collections.abc import Mapping, Sequence
from typing import NewType, TypeAlias

ARITHMETIC_PATHS: list[str]
"""Those that this processor has, the slowest first."""

ProblemHandle = NewType("ProblemHandle", object)
CoreHandle = NewType("CoreHandle", object)
_Timing: TypeAlias = tuple[Sequence[tuple[int, int]], int, bool]
_Triple: TypeAlias = tuple[int, int, int]
Tables: TypeAlias = tuple[list[_Timing], bytes, _Triple, list[int], list[_Triple]]

def allocate(lists: Sequence[bytes], /) -> list[int]: ...
def best_splits(length: int, costs: bytes, /) -> list[list[int]] | None: ...
def problem(
    timings: Sequence[_Timing],
    capacities: Sequence[int],
    lanes: _Triple,
    kinds: Sequence[int],
    edges: Sequence[_Triple],
    /,
) -> ProblemHandle: ...
def tables(problem: ProblemHandle, /) -> Tables: ...
def retimed(
    problem: ProblemHandle,
    timings: Sequence[_Timing],
    capacities: Sequence[int],
    lanes: _Triple,
    forwarding: int,
    /,
) -> ProblemHandle: ...
def restricted(problem: ProblemHandle, kept: Sequence[int], /) -> ProblemHandle: ...
def greedy(problem: ProblemHandle, /) -> list[int]: ...
def critical_path(problem: ProblemHandle, /) -> list[int]: ...
def search(
    problem: ProblemHandle,
    steps: int,
    seed: int,
    choices: Sequence[tuple[Sequence[int], Sequence[int]]],
    /,
) -> tuple[list[bool], list[int | None]]: ...
def bounds(problem: ProblemHandle, subsets: bool, /) -> tuple[int, int, list[int]]: ...
def cycles(problem: ProblemHandle, issues: Sequence[int | None], /) -> int: ...
def replay(modulus: bytes, memory: bytearray, operations: bytes, spans: bytes, /) -> None: ...

class Fault(Exception):
    args: tuple[str, int, str]

def load(
    model: str,
    machine: Mapping[str, object],
    sequencer: Mapping[str, object],
    program: bytes,
    word_bytes: int,
    /,
) -> CoreHandle: ...
def write(core: CoreHandle, register: int, value: bytes, /) -> None: ...
def read(core: CoreHandle, register: int, /) -> bytes | None: ...
def count(
    program: bytes,
    word_bytes: int,
    stall: tuple[int, int],
    probes: Sequence[tuple[tuple[int, int], tuple[int, int], int, Sequence[int]]],
    routines: Sequence[_Triple],
    /,
) -> tuple[int, list[int]]: ...
def run(
    core: CoreHandle, first_step: int, digits: bytes, most_jumps: int, trace: bool, /
) -> tuple[int, list[tuple[int, int, int, int, int]], list[tuple[int, int, bytes]], list[bool]]: ...
