"""The design key `multiplier`: a name, a plug-in, or a multiplier's figures."""

from collections.abc import Mapping
from dataclasses import MISSING, asdict, fields
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from isosim.design.keys import expected, unknown_key, validating
from isosim.errors import InputError
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.machines.systolic.units.multiplier.kinds import MULTIPLIERS

ACCEPTS = (
    f"{', '.join(MULTIPLIERS.names())}, a plug-in, or figures on a Virtex-7 such as "
    "{latency: 30, interval: 6, luts: 9000, ffs: 7000, dsps: 300, brams: 0, clock_mhz: 180}, "
    "perhaps with verilog: FILE and module: NAME"
)


@validating()
def _parse(value: object) -> str | MultiplierFigures:
    if isinstance(value, Mapping):
        return _figures({str(name).lower(): figure for name, figure in value.items()})
    if value is None or isinstance(value, int | float | list):
        raise InputError(expected(ACCEPTS, value))
    return value if isinstance(value, MultiplierFigures) else MULTIPLIERS.canonical(value)


def _figures(given: Mapping[str, Any]) -> MultiplierFigures:
    required = {field.name: field.default is MISSING for field in fields(MultiplierFigures)}
    for name in given:
        if name not in required:
            raise unknown_key(name, required, "not a figure of a multiplier")
    if missing := [name for name in required if required[name] and name not in given]:
        raise InputError(f"its figures lack {', '.join(missing)}")
    return MultiplierFigures(**given)


def _dump(value: str | MultiplierFigures) -> str | dict[str, Any]:
    if isinstance(value, str):
        return str(value)
    added = {"word_bits": 1, "verilog": None, "module": None}  # Earlier designs keep their ids.
    return {
        name: figure
        for name, figure in asdict(value).items()
        if (name, figure) not in added.items()
    }


MultiplierKey = Annotated[str | MultiplierFigures, PlainValidator(_parse), PlainSerializer(_dump)]
