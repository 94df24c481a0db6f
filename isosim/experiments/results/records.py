"""What the store keeps of one point, and how a damaged record is told from a sound one."""

import json
import sys
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, InstanceOf

from isosim.design.point import design_id

SPREAD_COLUMNS = ("samples", "cycles_min", "cycles_max", "cycles_deviation")
"""What a point whose `cycles` are a mean also has."""


class Record(NamedTuple):
    """What is kept of one point. Workers write the JSON, so that the store only copies it."""

    key: str
    status: str
    json: str
    details: str = "{}"
    """What the report alone shows, such as the area of each component."""


class _Shape(BaseModel):
    """The fields that readers rely on. A record may hold more."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class _Verdict(_Shape):
    id: str
    design: dict[str, Any]
    problem: InstanceOf[str]
    status: Literal["ok", "infeasible", "failed"]
    reason: InstanceOf[str]
    effective_id: str = ""
    idle_keys: list[str] = []
    files_read: dict[str, str] = {}


class _Simulated(_Verdict):
    cycles: int
    clock_mhz: float | None
    time_ms: float | None
    luts: float | None
    ffs: float | None
    slices: float | None
    dsps: float | None
    brams: float | None
    operations_per_second: float | None
    latency_ms: float | None
    rom_bits: int | None = None
    ram_bits: int | None = None
    energy_uj: float | None = None
    power_mw: float | None = None
    verified: bool
    exceeded: list[str]
    extrapolated: list[str]
    errors: dict[str, float]


class _Details(_Shape):
    phases: dict[str, int]
    components: dict[str, dict[str, float | None]]
    paths_ns: dict[str, float]
    components_uj: dict[str, float] = {}
    system: dict[str, float]
    notes: list[str]
    counted_phases: list[str] = []
    exports: Literal["verilog", "software", "image"] | None = None


def sound_outcome(outcome_json: bytes, details_json: bytes) -> dict[str, Any] | None:
    """A stored point's design and figures, or None if either of its texts is damaged.

    A record has no checksum, so damage that turns one number into another goes unseen.
    """
    try:
        outcome: dict[str, Any] = _DECODER.decode(outcome_json.decode())
        verdict = _Verdict.model_validate(outcome)
        has_figures = not outcome.keys() <= _Verdict.model_fields.keys()
        if verdict.status == "ok" or has_figures or details_json != b"{}":
            _Simulated.model_validate(outcome)
            _Details.model_validate_json(details_json)
    except (ValueError, RecursionError):  # Errors of UTF-8, JSON and pydantic are ValueErrors.
        return None
    return outcome if design_id(verdict.design) == verdict.id else None


def _sharing_text(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Rows repeat most of their text, so one copy of each saves much of a large sweep's memory."""
    return {
        sys.intern(name): sys.intern(value) if type(value) is str else value
        for name, value in pairs
    }


_DECODER = json.JSONDecoder(object_pairs_hook=_sharing_text)
