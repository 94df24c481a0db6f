"""How the systolic core's units behave, with the rules that they enforce."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from isosim.errors import HazardError
from isosim.machines.systolic.units.adder.unit import REDUCTIONS, Adder
from isosim.machines.systolic.units.unit import Unit
from isosim.models.opcodes import BASIC, Opcode
from isosim.simulator.reference import Wire
from isosim.simulator.residues import Residues

Operands: TypeAlias = Callable[[int], list[int]]
"""What a unit finds at its inputs in a cycle."""

_KINDS = {opcode.name: kind for kind, opcode in BASIC.items()}


class _Pass(NamedTuple):
    """What leaves the adder's pipeline, and the code that made it."""

    code: str
    value: int


class RunningAdder:
    """An addition makes two passes: for the sum, and for its reduction modulo 2p.

    One adder makes both, each at the program's word. With two, the second follows the first.
    """

    def __init__(self, adder: Adder, residues: Residues, operands: Operands) -> None:
        self._output = Wire[_Pass]()
        self._adder, self._residues, self._operands = adder, residues, operands

    def act(self, cycle: int, code: str, test: str | None) -> None:
        """Starts a pass. Its result is there after the pipeline's stages, for one cycle."""
        due = cycle + self._adder.stages
        if code in REDUCTIONS:
            value = self._residues.basic(_KINDS[test or code], *self._operands(cycle))
            if self._adder.is_pair:
                due, code = due + self._adder.stages, REDUCTIONS[code]
        else:
            first_pass = self._output.sample(cycle)
            if first_pass is None or REDUCTIONS.get(first_pass.code) != code:
                raise HazardError("early read", cycle, "the adder has no such result to reduce")
            value = first_pass.value
        self._output.drive(due, _Pass(code, value))

    def collect(self, cycle: int, result: int) -> int:
        """The reduced sum that leaves the pipeline in this very cycle. It is the only `result`."""
        output = self._output.sample(cycle)
        if output is None or output.code in REDUCTIONS:
            raise HazardError("early read", cycle, "the adder has no reduced result to write")
        return output.value

    def drain(self, cycle: int) -> bool:
        """Ends a routine, and tells whether every pass had left the pipeline by then."""
        return self._output.drain(cycle)


class RunningLanes:
    """Any other unit. Operations start on its lanes in turn, and are collected in that order."""

    def __init__(self, unit: Unit, residues: Residues, operands: Operands, hold: int) -> None:
        self._name, self._timing = unit.name, unit.timing
        self._residues, self._operands, self._hold = residues, operands, hold
        self._starts: list[int] = []
        """Of the routine's operations so far."""
        self._results: list[list[int]] = []
        self._collected = [0] * len(unit.results)
        """For each of the unit's results, the operations whose result of that place is written."""

    def start(self, cycle: int, opcode: Opcode, first_start: int) -> int:
        """Returns the lane that takes it. Phases count from the routine's `first_start`."""
        timing, turn, operands = self._timing, len(self._starts), self._operands(cycle)
        lane = turn % timing.lanes
        if (cycle - first_start - lane) % timing.phases:
            raise self._hazard("wrong parity", cycle, lane, "cannot start in this cycle")
        if turn >= timing.lanes and cycle < self._starts[turn - timing.lanes] + timing.interval:
            raise self._hazard("busy unit", cycle, lane, "cannot start again yet")
        self._starts.append(cycle)
        self._results.append(self._residues.evaluate(opcode, operands))
        return lane

    def collect(self, cycle: int, result: int) -> int:
        """That result of the next operation, if it is finished and not yet overwritten."""
        timing, starts, turn = self._timing, self._starts, self._collected[result]
        lane, next_turn = turn % timing.lanes, turn + timing.lanes
        if turn >= len(starts) or cycle < starts[turn] + timing.latency:
            raise self._hazard("early read", cycle, lane, "has no result ready")
        if next_turn < len(starts) and cycle >= starts[next_turn] + timing.overwrite_delay:
            raise self._hazard("expired result", cycle, lane, "has overwritten it")
        self._collected[result] += 1
        return self._results[turn][result]

    def drain(self, cycle: int) -> bool:
        """Ends a routine. Tells whether all is written, and each lane will be free for the next."""
        is_free = not self._starts or cycle >= self._starts[-1] + self._hold
        is_written = min(self._collected) == len(self._starts)
        self._starts, self._results, self._collected = [], [], [0] * len(self._collected)
        return is_free and is_written

    def _hazard(self, kind: str, cycle: int, lane: int, what: str) -> HazardError:
        return HazardError(kind, cycle, f"lane {lane} of the {self._name} {what}")
