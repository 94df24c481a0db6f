"""Checks a simulated machine against a NIST known-answer file of SIKE."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isosim.algorithms.sike import parameter_sets
from isosim.algorithms.workload import Workload, parse_bytes
from isosim.errors import CheckError, HazardError, InputError
from isosim.experiments.backend import Build, EngineName
from isosim.experiments.config import Source, load_config
from isosim.experiments.evaluation import draw_inputs
from isosim.experiments.files import read_text
from isosim.experiments.host import Host

MAX_BYTES = 50_000_000
_ANSWERS = ("pk", "sk", "ct", "ss")


@dataclass(frozen=True)
class KnownAnswers:
    design: dict[str, Any]
    vectors: int
    passed: int
    failures: list[str]


class _Vector(NamedTuple):
    line: int
    values: dict[str, str]


def kat(
    path: str | os.PathLike[str],
    config: Source = None,
    *,
    overrides: Mapping[str, Any] | None = None,
    engine: EngineName = "native",
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> KnownAnswers:
    """Decapsulation yields the message, so all three operations are checked without the seeds."""
    vectors = _read_vectors(Path(path))
    sizes = {2 * one.public_key_bytes: one for one in parameter_sets()}
    parameters = sizes.get(len(vectors[0].values["pk"]))
    if parameters is None:
        names = ", ".join(f"SIKE{one.name}" for one in sizes.values())
        raise InputError(f"{path}, line {vectors[0].line}: pk is not as long as that of {names}")
    told = {"workload": "sike", "prime": parameters.name}
    for name, value in (overrides or {}).items():
        if str(value).lower() != told.get(name, str(value).lower()):
            raise InputError(f"--set {name}: {path} is for SIKE{parameters.name}")
    loaded = load_config(config, {**(overrides or {}), **told})
    design = loaded.design()
    with loaded.base.locating():
        build, workload = design.build(), design.workload.workload()
    failures = []
    for done, (line, values) in enumerate(vectors, start=1):
        if failure := _check(workload, build, engine, values):
            failures.append(f"count {values.get('count', done - 1)} (line {line}): {failure}")
        progress(done, len(vectors))
    return KnownAnswers(design.as_dict(), len(vectors), len(vectors) - len(failures), failures)


def _check(workload: Workload, build: Build, engine: EngineName, values: dict[str, str]) -> str:
    try:
        inputs = draw_inputs(workload, {name: values[name] for name in ("sk", "ct")}, 0)
        outputs = workload.perform(Host(build, workload.program.modulus, engine), inputs)
    except HazardError:
        raise
    except (CheckError, InputError) as error:
        return str(error)
    wrong = [name for name in _ANSWERS if outputs[name] != bytes.fromhex(values[name])]
    return f"wrong {' and '.join(wrong)}" if wrong else ""


def _read_vectors(path: Path) -> list[_Vector]:
    vectors: list[_Vector] = []
    for number, line in enumerate(read_text(path, MAX_BYTES).splitlines(), start=1):
        name, equals, value = (part.strip().lower() for part in line.partition("="))
        if name.startswith("#") or not line.strip():
            continue
        if not equals or name not in ("count", "seed", *_ANSWERS):
            raise InputError(f"{path}, line {number}: expected count, seed, pk, sk, ct or ss = ...")
        if name in _ANSWERS:
            try:
                value = parse_bytes(name, value, len(value) // 2).hex()
            except InputError:
                raise InputError(f"{path}, line {number}: {name} is not hex bytes") from None
        if not vectors or name in vectors[-1].values:
            vectors.append(_Vector(number, {}))
        vectors[-1].values[name] = value
    if not vectors:
        raise InputError(f"{path} holds no vectors")
    for line_number, values in vectors:
        if missing := [name for name in _ANSWERS if name not in values]:
            raise InputError(f"{path}, line {line_number}: this vector has no {missing[0]}")
    return vectors
