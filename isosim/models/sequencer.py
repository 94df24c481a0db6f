"""The table-driven controller: each word of the strategy ROM calls one routine repeatedly."""

from enum import IntEnum
from typing import NamedTuple

from isosim.models.words import WordFormat, bits_for

SLOT_REGISTERS = 4
"""A queued point: two coordinates of two parts. An indexed address moves by this for each slot."""


class KeyStep(IntEnum):
    """Whether a step's index points into the key, and which way it moves after each call."""

    NONE = 0
    UP = 1
    DOWN = 2


STRIDES: dict[int, int] = {KeyStep.NONE: 0, KeyStep.UP: 1, KeyStep.DOWN: -1}


class Step(NamedTuple):
    """One word of the strategy ROM."""

    entry: int
    """The routine's address in the program ROM."""
    repeat: int
    index: int  # type: ignore[assignment]  # It hides the tuple's method, which nothing uses.
    """A queue slot, or the position of a key digit."""
    key_step: int
    last: int
    """The task ends after this step."""


def step_format(steps: list[Step]) -> WordFormat:
    """The narrowest word that holds these steps, and each index that they count through."""
    return WordFormat.of(
        entry=bits_for(max(step.entry for step in steps)),
        repeat=bits_for(max(step.repeat for step in steps)),
        index=bits_for(max(map(_highest_index, steps))),
        key_step=2,
        last=1,
    )


def _highest_index(step: Step) -> int:
    return step.index + step.repeat - 1 if step.key_step == KeyStep.UP else step.index


class SequencerTiming(NamedTuple):
    """The cycles that pass before a routine's first word acts."""

    task: int
    """Once after the host's start."""
    step: int
    """For each word of the strategy ROM."""
    call: int
    """For each call."""
