"""What a workload knows of its own known-answer files."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from isosim.registry import Registry


class AnswerFormat(NamedTuple):
    """The vectors of a file in NIST's form, which has lines of `name = hex bytes`."""

    inputs: tuple[str, ...]
    """The fields that are given to the workload as its inputs."""
    answers: tuple[str, ...]
    """The fields that its outputs of the same names must equal."""
    design_keys: Callable[[Mapping[str, str]], dict[str, object]]
    """The workload and the parameters that a vector is for. It may raise `InputError`."""


ANSWER_FORMATS = Registry[AnswerFormat]("answers", ["workloads/*/known_answers.py"], "FORMAT")
