"""A window of a simulation, as Perfetto's JSON or as VCD. Both give a cycle one unit of time."""

import io
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from isosim.simulator.engine import Write

VERSION = 1


class Span(NamedTuple):
    """A named stretch of cycles on one track, such as a product on one multiplier."""

    track: str
    name: str
    start: int
    end: int
    """The first cycle after it."""


@dataclass(frozen=True)
class Trace:
    """What happened in a window of cycles, in no file format yet."""

    window: range
    spans: list[Span]
    """Cut to the window. Those of one track do not overlap."""
    writes: list[Write]
    registers: Mapping[int, str]
    """The name of each register that the window reads or writes."""
    initial: Mapping[int, int]
    """What those that hold a value hold as the window opens."""

    @property
    def tracks(self) -> list[str]:
        """Their names, in the order of their first spans."""
        return list(dict.fromkeys(span.track for span in self.spans))


def perfetto_text(trace: Trace) -> str:
    """The Trace Event Format counts in microseconds, so a cycle shows as one."""
    tracks = {name: at for at, name in enumerate([*trace.tracks, "register writes"], start=1)}
    events: list[dict[str, object]] = []
    for name, at in tracks.items():
        events.append({"ph": "M", "name": "thread_name", "tid": at, "args": {"name": name}})
    for track, name, start, end in trace.spans:
        events.append(
            {"ph": "X", "name": name, "tid": tracks[track], "ts": start, "dur": end - start}
        )
    for cycle, register, value in trace.writes:
        event = {"ph": "i", "name": trace.registers[register], "tid": len(tracks), "ts": cycle}
        events.append(event | {"args": {"register": register, "value": hex(value)}})
    document = {
        "traceEvents": [event | {"pid": 1} for event in events],
        "otherData": {"isosim_trace_version": VERSION, "time_unit": "cycle"},
    }
    return json.dumps(document, separators=(",", ":"))


def vcd_text(trace: Trace) -> str:
    """Tracks are string variables, an extension of the format that GTKWave reads."""
    from vcd import VCDWriter

    values = [*trace.initial.values(), *(write.value for write in trace.writes), 0]
    width = max(1, max(value.bit_length() for value in values)) + (min(values) < 0)
    comment = f"isosim trace, version {VERSION}. One ns is one cycle."
    text = io.StringIO()
    with VCDWriter(text, "1 ns", "", comment, init_timestamp=trace.window.start) as writer:
        tracks = {
            name: writer.register_var("core", _identifier(name), "string", init="idle")
            for name in trace.tracks
        }
        registers = {
            at: writer.register_var(
                "core.registers", _identifier(f"r{at} {name}"), "reg", width, trace.initial.get(at)
            )
            for at, name in sorted(trace.registers.items())
        }
        changes: dict[tuple[int, str | int], str | int] = {
            **{(span.end, span.track): "idle" for span in trace.spans},
            **{(span.start, span.track): _identifier(span.name) for span in trace.spans},
            **{(write.cycle, write.register): write.value for write in trace.writes},
        }
        for (cycle, signal), value in sorted(changes.items(), key=lambda change: change[0][0]):
            variable = tracks[signal] if isinstance(signal, str) else registers[signal]
            writer.change(variable, cycle, value)
        writer.flush(trace.window.stop)
    return text.getvalue()


def _identifier(text: str) -> str:
    return re.sub(r"\W+", "_", text, flags=re.ASCII)


FORMATS: dict[str, Callable[[Trace], str]] = {".json": perfetto_text, ".vcd": vcd_text}
