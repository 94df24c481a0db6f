"""The table-driven controller: each word of the strategy ROM calls one routine repeatedly."""

from enum import IntEnum
from operator import lshift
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
    jumps: int = 0
    """After this step, the next is `target` unless the flag register holds 0."""
    target: int = 0

    def packed(self, word: WordFormat) -> int:
        """Its word, in a format that `step_format` gave for it."""
        return sum(map(lshift, self, word.offsets))


def step_format(steps: list[Step]) -> WordFormat:
    """The narrowest word that holds these steps, and each index that they count through.

    It has the fields of a jump only if there is one.
    """
    targets = [step.target for step in steps if step.jumps]
    jump_fields = {"jumps": 1, "target": bits_for(max(targets))} if targets else {}
    return WordFormat.of(
        entry=bits_for(max(step.entry for step in steps)),
        repeat=bits_for(max(step.repeat for step in steps)),
        index=bits_for(max(map(_highest_index, steps))),
        key_step=2,
        last=1,
        **jump_fields,
    )


def jump_registers(steps: WordFormat) -> int:
    """The flip-flops that jumps add to `isosim_sequencer`: the target, the wait and two flags."""
    return steps.fields["target"].width + JUMP_CYCLES + 2 if "jumps" in steps.fields else 0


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
    jump: int = 0
    """After each step that may jump, whether it does or not."""


JUMP_CYCLES = 5
"""In `isosim_sequencer`: two until the flag is written, and three to read the strategy ROM."""
