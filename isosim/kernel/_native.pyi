from collections.abc import Mapping, Sequence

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

class Fault(Exception):
    args: tuple[str, int, str]

class Core:
    def __init__(
        self,
        model: str,
        machine: Mapping[str, object],
        sequencer: Mapping[str, object],
        program: Sequence[int],
    ) -> None: ...
    def write(self, register: int, value: bytes) -> None: ...
    def read(self, register: int) -> bytes | None: ...
    def run(
        self, first_step: int, digits: bytes, trace: bool
    ) -> tuple[int, list[tuple[int, int, int, int, int]], list[tuple[int, int, bytes]]]: ...
