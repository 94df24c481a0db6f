"""Runs an export's test bench in Verilator, and records signals of the core in chosen cycles."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import jinja2
import numpy as np
from numpy.typing import NDArray

from isosim.errors import CheckError, ToolError
from isosim.models.words import ceil_div
from isosim.rtl.flows.flow import Job
from isosim.rtl.flows.tools import call, require
from isosim.rtl.host import HostCommand
from isosim.rtl.power.circuit import Rows
from isosim.writing import write_whole

Moments: TypeAlias = NDArray[np.int64]
"""Cycles of the test bench. Each task and each permutation of the Keccak unit is a job, and the
moment of job j's cycle c is j·2^CYCLE_BITS + c + 1. The host's command comes one cycle before."""
CYCLE_BITS = 40

_LINE_BITS = 1024
_OPTIMISED_FROM_CYCLES = 30_000
"""A shorter run is over sooner than the C++ compiler could optimise it."""
_UNNAMED_BLOCK = re.compile(r"(genblk\d+\.)+(?=g_)")
"""Yosys 0.23 makes a scope of each `else if` in a `generate`, which the language does not."""


def first_moment(job: int) -> int:
    """That of the job's cycle 0."""
    return (job << CYCLE_BITS) + 1


class Recording:
    """The values of some bits of the Verilog, each just before the clock's edge at some moments."""

    def __init__(self, job: Job, signals: Iterable[str], moments: Moments, cycles: int) -> None:
        """`signals` are as Yosys names them, and the whole stimulus takes about `cycles`."""
        by_vector: dict[str, dict[int | None, str]] = defaultdict(dict)
        for signal in signals:
            indexed = re.fullmatch(r"(.*)\[(\d+)\]", signal)
            vector, bit = (indexed[1], int(indexed[2])) if indexed else (signal, None)
            by_vector[vector][bit] = signal
        self._columns: dict[str, int] = {}
        parts, width = [], 0
        for vector, bits in by_vector.items():
            indices = [bit or 0 for bit in bits]
            low, size = min(indices), max(indices) - min(indices) + 1
            self._columns |= {signal: width + (bit or 0) - low for bit, signal in bits.items()}
            parts.append((_UNNAMED_BLOCK.sub("", vector), None if None in bits else low, size))
            width += size
        self._moments = np.unique(moments)
        self._bytes = _record(job, parts, ceil_div(width, _LINE_BITS), self._moments, cycles)

    def rows(self, signals: Sequence[str], moments: Moments) -> Rows:
        """A row for each signal, with a bit for each moment. Those are a multiple of 64."""
        records = self._bytes[np.searchsorted(self._moments, moments)]
        bits = np.unpackbits(records, axis=1, bitorder="little")
        chosen = bits.T[[self._columns[signal] for signal in signals]]
        return np.ascontiguousarray(np.packbits(chosen, axis=1, bitorder="little")).view(np.uint64)


def _record(
    job: Job, parts: list[tuple[str, int | None, int]], lines: int, moments: Moments, cycles: int
) -> NDArray[np.uint8]:
    """A record for each moment, which has the bits of all the parts, from the lowest up."""
    require("make", "verilator")
    template = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), trim_blocks=True)
    recorder = template.get_template("recorder.sv.j2").render(
        top=job.top,
        parts=parts,
        lines=lines,
        line_bits=_LINE_BITS,
        cycle_bits=CYCLE_BITS,
        HostCommand=HostCommand,
    )
    sources = [f"rtl/{path.name}" for path in sorted(job.directory.glob("rtl/*.sv"))]
    effort = "-O1" if cycles >= _OPTIMISED_FROM_CYCLES else "-O0"
    # Verilator cannot build in a path with spaces.
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        write_whole(work / "recorder.sv", recorder)
        write_whole(work / "moments.txt", "".join(f"{moment:x}\n" for moment in moments))
        build = [
            *("verilator", "--binary", "--timing", "--no-MMD", "--unroll-count", "2048"),
            *("-Wno-fatal", "-Wno-lint", "--x-assign", "0", "--output-split", "0"),
            *("-MAKEFLAGS", f"OPT_FAST={effort}", "--top-module", "isosim_recorder"),
            *("--Mdir", scratch, "-o", "recorder", f"{scratch}/recorder.sv"),
        ]
        call([*build, *sources, f"tb/{job.top}_tb.sv"], job.directory, job.deadline)
        try:
            call([f"{scratch}/recorder", f"+folder={scratch}"], job.directory, job.deadline)
        except ToolError as error:
            if failure := re.search("FAIL: (.*)", str(error)):
                raise CheckError(f"the Verilog fails its test bench: {failure[1]}") from None
            raise
        highest_first = np.frombuffer(bytes.fromhex((work / "records.txt").read_text()), np.uint8)
    if len(highest_first) * 8 != len(moments) * lines * _LINE_BITS:
        raise CheckError("the test bench did not run the tasks that were exported")
    return highest_first.reshape(len(moments), -1)[:, ::-1]
