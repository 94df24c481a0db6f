"""How the systolic core's units behave, with the rules that they enforce."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from isosim.errors import HazardError
from isosim.machines.systolic.units.adder.unit import REDUCTIONS, Adder
from isosim.machines.systolic.units.unit import Unit, UnitTiming
from isosim.models.opcodes import BASIC, Opcode
from isosim.simulator.reference import Wire
from isosim.simulator.residues import BoundError, Residues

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

    def collect(self, cycle: int, result: int) -> list[int]:
        """The reduced sum that leaves the pipeline in this very cycle. It is the only `result`."""
        output = self._output.sample(cycle)
        if output is None or output.code in REDUCTIONS:
            raise HazardError("early read", cycle, "the adder has no reduced result to write")
        return [output.value]

    def drain(self, cycle: int) -> bool:
        """Ends a routine, and tells whether every pass had left the pipeline by then."""
        return self._output.drain(cycle)


class _Operation(NamedTuple):
    """One that has started on a lane."""

    start: int
    timing: UnitTiming
    results: list[list[int]]
    """The registers of each."""


class RunningLanes:
    """Any other unit. Operations start on its lanes in turn, and are collected in that order."""

    def __init__(self, unit: Unit, residues: Residues, hold: int) -> None:
        self._name, self._lanes = unit.name, unit.timing.lanes
        self._residues, self._hold = residues, hold
        self._operations: list[_Operation] = []
        """Those of the routine so far."""
        self._collected = [0] * len(unit.results)
        """For each of the unit's results, the operations whose result of that place is written."""

    def start(
        self, cycle: int, opcode: Opcode, timing: UnitTiming, operands: list[int], first_start: int
    ) -> int:
        """Returns the lane that takes it. Phases count from the routine's `first_start`."""
        turn = len(self._operations)
        lane = turn % self._lanes
        if (cycle - first_start - lane) % timing.phases:
            raise self._hazard("wrong parity", cycle, lane, "cannot start in this cycle")
        if turn >= self._lanes:
            earlier = self._operations[turn - self._lanes]
            if cycle + timing.lead < earlier.start + earlier.timing.lead + earlier.timing.interval:
                raise self._hazard("busy unit", cycle, lane, "cannot start again yet")
        try:
            values, parts = self._residues.evaluate(opcode, operands), opcode.parts
        except BoundError as error:
            raise HazardError("overflow", cycle, str(error)) from None
        results = [values[first : first + parts] for first in range(0, len(values), parts)]
        self._operations.append(_Operation(cycle, timing, results))
        return lane

    def collect(self, cycle: int, result: int) -> list[int]:
        """That result of the next operation, if it is finished and still there."""
        turn = self._collected[result]
        lane = turn % self._lanes
        on_lane = self._operations[turn : turn + self._lanes + 1 : self._lanes]
        if not on_lane or cycle < on_lane[0].start + on_lane[0].timing.latency:
            raise self._hazard("early read", cycle, lane, "has no result ready")
        (start, timing, results), *later = on_lane
        if not timing.is_held and cycle > start + timing.latency + result:
            raise self._hazard("expired result", cycle, lane, "no longer shows it")
        if later and cycle >= later[0].start + later[0].timing.overwrite_delay:
            raise self._hazard("expired result", cycle, lane, "has overwritten it")
        self._collected[result] += 1
        return results[result]

    def drain(self, cycle: int) -> bool:
        """Ends a routine. Tells whether all is written, and each lane will be free for the next."""
        is_free = not self._operations or cycle >= self._operations[-1].start + self._hold
        is_written = min(self._collected) == len(self._operations)
        self._operations, self._collected = [], [0] * len(self._collected)
        return is_free and is_written

    def _hazard(self, kind: str, cycle: int, lane: int, what: str) -> HazardError:
        return HazardError(kind, cycle, f"lane {lane} of the {self._name} {what}")
