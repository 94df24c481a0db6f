"""The table-driven controller: each word of the strategy ROM calls one routine repeatedly."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from isosim.models.words import WordFormat, bits_for


class KeyStep(IntEnum):
    """Whether a step's index points into the key, and which way it moves after each call."""

    NONE = 0
    UP = 1
    DOWN = 2


STRIDES: dict[int, int] = {KeyStep.NONE: 0, KeyStep.UP: 1, KeyStep.DOWN: -1}


@dataclass(frozen=True, slots=True)
class Step:
    entry: int
    """The routine's address in the program ROM."""
    repeat: int
    index: int
    """A queue slot, or the position of a key digit."""
    key_step: int
    last: int
    """The task ends after this step."""


def step_format(steps: list[Step]) -> WordFormat:
    """The narrowest word that holds these steps, and each index that they count through."""
    return WordFormat.of(
        entry=bits_for(max(step.entry for step in steps)),
        repeat=bits_for(max(step.repeat for step in steps)),
        index=bits_for(max(s.index + (s.repeat - 1) * (s.key_step == KeyStep.UP) for s in steps)),
        key_step=2,
        last=1,
    )


class SequencerTiming(NamedTuple):
    """The cycles that pass before a routine's first word acts."""

    task: int
    """Once after the host's start."""
    step: int
    """For each word of the strategy ROM."""
    call: int
    """For each call."""
