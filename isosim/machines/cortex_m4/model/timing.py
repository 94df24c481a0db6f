"""The Cortex-M4's cycles with no wait states, by Arm's rules for loads and stores.

An arithmetic instruction takes one cycle, and so does an STR. An LDR takes two, or one after
another LDR; nothing overlaps with an STR before it. LDM, STM, PUSH and POP of n registers take
n + 1. An access stalls for one cycle if the instruction just before it computed its address.
"""

from collections.abc import Mapping

from isosim.machines.cortex_m4.model.processor import Costs
from isosim.models.sequencer import SequencerTiming

REFILL_CYCLES = 2
"""A taken branch discards the two earlier stages of the three-stage pipeline."""

_BRANCH = 1 + REFILL_CYCLES
_ADDRESS = 2  # MOVW and MOVT
_LOAD = 2

# A task pushes the link register and pops it to return. A step loads its table entry and branches
# on it. A call counts down, branches back, and branches with link to a routine that pushes it.
# A jump loads its target and a word of the flag that is not 0 in a 1, compares that, and branches.
SEQUENCER = SequencerTiming(
    task=2 * _LOAD + 2 * _BRANCH,
    step=_LOAD + _BRANCH,
    call=3 + 2 * _BRANCH,
    jump=_ADDRESS + 2 * _LOAD + 1 + _BRANCH,
)


def call_cycles(operands: int) -> int:
    """The caller sets a pointer for the result and for each operand, and branches with link."""
    return (1 + operands) * _ADDRESS + _BRANCH


def costs(calls: Mapping[str, int]) -> Costs:
    """`calls` has the cycles of each kernel with those of calling it."""
    return Costs(**calls, select=_ADDRESS + _LOAD, leave=_LOAD + REFILL_CYCLES)
