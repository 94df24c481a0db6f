"""Checks a simulated machine against a NIST known-answer file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from isosim.algorithms.inputs import parse_bytes
from isosim.algorithms.workload import Workload
from isosim.design.known_answers import ANSWER_FORMATS, AnswerFormat
from isosim.design.machine import Build, EngineName
from isosim.design.point import resolve
from isosim.errors import CheckError, HazardError, InputError
from isosim.experiments.config.files import read_text
from isosim.experiments.config.loading import Source, load_config
from isosim.experiments.evaluation.host import Host
from isosim.experiments.evaluation.running import evaluate_config
from isosim.experiments.evaluation.sampling import draw_inputs

MAX_BYTES = 50_000_000
_UNCHECKED = ("count", "seed")


@dataclass(frozen=True)
class KnownAnswers:
    """What `kat` found: how many vectors passed, and a line on each that did not."""

    design: dict[str, Any]
    vectors: int
    passed: int
    failures: list[str]
    problem: str = ""
    """Such as "SIKEp434"."""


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
    """Run each vector of the file on the config's design, whose workload the file decides."""
    form, vectors = _read_vectors(Path(path))
    try:
        told = form.design_keys(vectors[0].values)
    except InputError as error:
        raise InputError(f"{path}, line {vectors[0].line}: {error}") from None
    for name, value in (overrides or {}).items():
        if str(value).lower() != str(told.get(name, value)).lower():
            raise InputError(f"--set {name}: {path} is for {resolve(told).workload.problem}")
    loaded = load_config(config, {**(overrides or {}), **told})
    design = loaded.design()
    with loaded.base.locating():
        build, workload = design.build(), design.workload.workload()
    if loaded.settings.limits:
        evaluate_config(loaded)  # It warns of those that the design breaks.
    failures = []
    for done, (line, values) in enumerate(vectors, start=1):
        if failure := _check(workload, build, engine, form, values):
            failures.append(f"count {values.get('count', done - 1)} (line {line}): {failure}")
        progress(done, len(vectors))
    passed = len(vectors) - len(failures)
    return KnownAnswers(design.as_dict(), len(vectors), passed, failures, design.workload.problem)


def _check(
    workload: Workload, build: Build, engine: EngineName, form: AnswerFormat, values: dict[str, str]
) -> str:
    try:
        expected = form.expected(values)
        inputs = draw_inputs(workload, {name: values[name] for name in form.inputs}, 0)
        host = Host(build, workload.program.modulus, engine, program=workload.program)
        outputs = workload.perform(host, inputs)
    except HazardError:
        raise
    except (CheckError, InputError) as error:
        return str(error)
    wrong = [name for name, value in expected.items() if outputs[name] != value]
    return f"wrong {' and '.join(wrong)}" if wrong else ""


def _read_vectors(path: Path) -> tuple[AnswerFormat, list[_Vector]]:
    forms = [ANSWER_FORMATS[name] for name in ANSWER_FORMATS.names()]
    fields = dict.fromkeys(name for form in forms for name in (*form.answers, *form.inputs))
    optional = (name for form in forms for name in form.other_fields)
    *others, last = dict.fromkeys((*_UNCHECKED, *fields, *optional))
    vectors: list[_Vector] = []
    for number, line in enumerate(read_text(path, MAX_BYTES).splitlines(), start=1):
        name, equals, value = (part.strip().lower() for part in line.partition("="))
        if name.startswith("#") or not line.strip():
            continue
        if not equals or name not in (*others, last):
            raise InputError(f"{path}, line {number}: expected {', '.join(others)} or {last} = ...")
        if name in fields:
            try:
                value = parse_bytes(name, value).hex()
            except InputError:
                raise InputError(f"{path}, line {number}: {name} is not hex bytes") from None
        if not vectors or name in vectors[-1].values:
            vectors.append(_Vector(number, {}))
        vectors[-1].values[name] = value
    if not vectors:
        raise InputError(f"{path} holds no vectors")

    def share_present(form: AnswerFormat) -> float:
        needed = {*form.answers, *form.inputs}
        return len(needed & vectors[0].values.keys()) / len(needed)

    form = max(forms, key=share_present)
    for line_number, values in vectors:
        if missing := [name for name in (*form.answers, *form.inputs) if name not in values]:
            raise InputError(f"{path}, line {line_number}: this vector has no {missing[0]}")
    return form, vectors
