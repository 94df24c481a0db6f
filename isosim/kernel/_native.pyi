from collections.abc import Mapping, Sequence

ARITHMETIC_PATHS: list[str]
"""Those that this processor has, the slowest first."""

class Problem:
    def __init__(
        self,
        timings: Sequence[tuple[Sequence[tuple[int, int]], int, bool]],
        capacities: Sequence[int],
        lanes: tuple[int, int, int],
        kinds: Sequence[int],
        edges: Sequence[tuple[int, int, int]],
    ) -> None: ...
    def greedy(self) -> list[int]: ...
    def critical_path(self) -> list[int]: ...
    def search(
        self, steps: int, seed: int, choices: Sequence[tuple[Sequence[int], Sequence[int]]] = ...
    ) -> tuple[list[bool], list[int | None]]: ...
    def bounds(self, subsets: bool) -> tuple[int, int, list[int]]: ...
    def cycles(self, issues: Sequence[int]) -> int: ...
    def retimed(
        self,
        timings: Sequence[tuple[Sequence[tuple[int, int]], int, bool]],
        capacities: Sequence[int],
        lanes: tuple[int, int, int],
        forwarding: int,
    ) -> Problem: ...
    @property
    def timings(self) -> list[tuple[list[tuple[int, int]], int, bool]]: ...
    @property
    def capacities(self) -> list[int]: ...
    @property
    def lanes(self) -> tuple[int, int, int]: ...
    @property
    def kinds(self) -> list[int]: ...
    @property
    def edges(self) -> list[tuple[int, int, int]]: ...

def allocate(
    writes: Sequence[int], reads: Sequence[int], uses: Sequence[tuple[int, int]]
) -> list[int]: ...

class Fault(Exception):
    args: tuple[str, int, str]

class Core:
    def __init__(
        self,
        model: str,
        machine: Mapping[str, object],
        sequencer: Mapping[str, object],
        program: bytes,
        word_bytes: int,
    ) -> None: ...
    def write(self, register: int, value: bytes) -> None: ...
    def read(self, register: int) -> bytes | None: ...
    def run(
        self, first_step: int, digits: bytes, most_jumps: int, trace: bool
    ) -> tuple[
        int, list[tuple[int, int, int, int, int]], list[tuple[int, int, bytes]], list[bool]
    ]: ...
