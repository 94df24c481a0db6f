"""Simulates the gates in windows of a run, and checks them against the Verilog.

A window measures one cycle. Its flip-flops start as the Verilog's were a cycle earlier, and its
ports and memories give what the Verilog's gave. The gates must then take every flip-flop, port and
memory pin to the value that it has in the Verilog.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from isosim.errors import CheckError
from isosim.rtl.power.circuit import CLOCK_PORT, ONES, Circuit, Rows
from isosim.rtl.power.netlist import bit_names
from isosim.rtl.power.pricing import Figures
from isosim.rtl.power.recording import CYCLE_BITS, Moments, Recording

_AT_ONCE = 2048
"""Windows that are simulated together. Each takes a bit of memory for every net."""
_FILLING_CYCLES = 4
"""Before a window, these fill the flip-flops that hold no signal of the Verilog."""
_ROWS_AT_ONCE = 256
"""So many rows, with a number for each bit, stay in the processor's cache."""


class Batch(NamedTuple):
    """Some windows, which have been simulated."""

    windows: slice
    values: Rows
    """In the measured cycle, while the clock is low."""
    changes: Rows
    """Whether a net differs from the cycle before. For the clock's nets, whether they pulse."""


class Windows:
    """The windows of one circuit that measure the cycles `moments`.

    `depths` has the words of each memory. Beyond those, a ROM's gates may give anything.
    """

    def __init__(self, circuit: Circuit, moments: Moments, depths: Mapping[str, int]) -> None:
        self.circuit, self._moments, self._depths = circuit, moments, depths
        self._lead = 1 + (_FILLING_CYCLES if circuit.nameless else 0)
        self._given, self._driven = dict(circuit.netlist.inputs), dict(circuit.netlist.outputs)
        del self._given[CLOCK_PORT]
        for name, pins in circuit.netlist.memories.items():
            for pin, nets in pins.items():
                if pin != CLOCK_PORT:
                    side = self._given if pin.endswith("_o") else self._driven
                    side.update(bit_names(f"{name}.{pin}", nets))
        self._stored = {register.signal: register.net for register in circuit.registers}
        self._inversions = np.array([[ONES * each.is_inverted] for each in circuit.registers])

    @property
    def signals(self) -> list[str]:
        """Those of the Verilog that must be recorded."""
        return [*self._given, *self._driven, *self._stored]

    @property
    def moments(self) -> Moments:
        """When they must be recorded."""
        return np.concatenate([_before(self._moments, back) for back in range(self._lead + 1)])

    def simulate(self, recording: Recording) -> Iterator[Batch]:
        """Raises `CheckError` if the gates differ from the Verilog."""
        for first in range(0, len(self._moments), _AT_ONCE):
            moments = self._moments[first : first + _AT_ONCE]
            filled = np.pad(moments, (0, -len(moments) % 64), "edge")
            yield Batch(slice(first, first + len(moments)), *self._simulate(recording, filled))

    def _simulate(self, recording: Recording, moments: Moments) -> tuple[Rows, Rows]:
        circuit, signals = self.circuit, self.signals
        values = np.zeros((circuit.netlist.size, len(moments) // 64), np.uint64)
        ends = np.cumsum([len(self._given), len(self._driven)])
        for back in range(self._lead, -1, -1):
            given, driven, stored = np.split(recording.rows(signals, _before(moments, back)), ends)
            stored ^= self._inversions
            if back:
                values[list(self._stored.values())] = stored
            earlier = values.copy()
            values[list(self._given.values())] = given
            circuit.settle(values)
            if not back:
                nets = [*self._driven.values(), *self._stored.values()]
                self._check(values[nets] ^ np.vstack([driven, stored]), [earlier, values], moments)
            clock_high = circuit.pulse(values)
        changes = values ^ earlier
        changes[circuit.is_clock] = values[circuit.is_clock] ^ clock_high
        return values, changes

    def _check(self, wrong: Rows, cycles: list[Rows], moments: Moments) -> None:
        signals = [*self._driven, *self._stored]
        for name, pins in self.circuit.netlist.memories.items():
            words = [at for at, signal in enumerate(signals) if signal.startswith(f"{name}.word_o")]
            for values in cycles if words else ():
                wrong[words] &= _is_below(values[pins["address_i"]], self._depths[name])
            if words and "enable_i" in pins:  # A ROM that rests may never have been read.
                wrong[words] &= cycles[0][pins["enable_i"]]
        if wrong.any():
            bits = np.unpackbits(wrong.view(np.uint8), axis=1, bitorder="little")
            rows, windows = np.nonzero(bits)
            first = moments[windows].argmin()
            job, cycle = divmod(moments[windows[first]] - 1, 2**CYCLE_BITS)
            raise CheckError(
                f"the gates do not compute what the Verilog does: {signals[rows[first]]} differs "
                f"in cycle {cycle:,} of the test bench's task or permutation {job + 1}. "
                "If the netlist is out of date, `isosim synth` writes it again"
            )


def sum_of_windows(rows: Rows, weights: Figures) -> Figures:
    """For each row, the sum of the weights of the windows in which it is 1."""
    narrow = weights.astype(np.float32)
    return np.concatenate([bits @ narrow for _, bits in _unpacked(rows, len(weights))], dtype=float)


def sum_of_rows(rows: Rows, weights: Figures, windows: int) -> Figures:
    """For each window, the sum of the weights of the rows that are 1 in it."""
    narrow, sums = weights.astype(np.float32), np.zeros(windows)
    for at, bits in _unpacked(rows, windows):
        sums += narrow[at] @ bits
    return sums


def _unpacked(rows: Rows, windows: int) -> Iterator[tuple[slice, NDArray[np.float32]]]:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        at = slice(first, first + _ROWS_AT_ONCE)
        bits = np.unpackbits(rows[at].view(np.uint8), axis=1, count=windows, bitorder="little")
        yield at, bits.astype(np.float32)


def _before(moments: Moments, cycles: int) -> Moments:
    """A job has no moment before its command, when the core has been idle."""
    earlier: Moments = np.maximum(moments - cycles, moments >> CYCLE_BITS << CYCLE_BITS)
    return earlier


def _is_below(bits: Rows, limit: int) -> Rows:
    """Whether the number whose bits are these rows, from the lowest up, is less than `limit`."""
    below: Rows = np.zeros_like(bits[0])
    for place, row in enumerate(bits):
        below = below | ~row if limit >> place & 1 else below & ~row
    return ~np.zeros_like(below) if limit >> len(bits) else below
