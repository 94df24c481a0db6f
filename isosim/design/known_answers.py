"""What a workload knows of its own known-answer files."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from isosim.algorithms.workload import Data
from isosim.registry import Registry


class AnswerFormat(NamedTuple):
    """The vectors of a file in NIST's form, which has lines of `name = hex bytes`."""

    inputs: tuple[str, ...]
    """The fields that are given to the workload as its inputs."""
    answers: tuple[str, ...]
    """The fields that the outputs are compared with."""
    design_keys: Callable[[Mapping[str, str]], dict[str, object]]
    """The workload and the parameters that a vector is for. It may raise `InputError`."""
    expected: Callable[[Mapping[str, str]], Data]
    """The outputs that a vector asks for. It may raise `InputError`."""
    other_fields: tuple[str, ...] = ()
    """Those that a vector may have too. They need not be hex bytes."""


ANSWER_FORMATS = Registry[AnswerFormat]("answers", ["workloads/*/known_answers.py"], "FORMAT")
