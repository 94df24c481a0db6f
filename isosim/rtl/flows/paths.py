"""A critical path, in the names of our own modules."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

_INSTANCE = re.compile(r"^\s*(isosim_\w+)\b[^;]*?\b(u_\w+)\s*\(", re.MULTILINE)


class CriticalPath(TypedDict):
    """The slowest path from one register to the next."""

    start: str
    end: str
    """Both as the netlist names them."""
    modules: list[str]
    """Those whose signals it passes, in order. A tool renames some signals, which hides theirs."""
    delay_ns: float
    routing_ns: float | None
    """The wires' part of the delay, if the design was routed."""


def modules_along(names: Iterable[str], directory: Path, top: str) -> list[str]:
    """The module that holds each cell or net, such as `u_sequencer.pc_q`, without repeats.

    Names that a tool made up say nothing of the module, and are passed over.
    """
    instances = {
        source.stem: {name: module for module, name in _INSTANCE.findall(source.read_text("utf-8"))}
        for source in (directory / "rtl").glob("*.sv")
    }
    modules: list[str] = []
    for name in (name for name in names if not name.startswith(("$a", "$nextpnr", "_"))):
        module = top
        for part in re.split(r"[./\\]", name):
            module = instances.get(module, {}).get(part, module)
        if modules[-1:] != [module]:
            modules.append(module)
    return modules
