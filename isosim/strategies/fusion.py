"""Routines that do one step towards the next kernel point, and evaluate waiting points beside it.

The points are the slots from the call's index up, so that one routine serves the whole queue.
"""

from enum import IntEnum, auto
from typing import NamedTuple

from isosim.algorithms.program import Isogeny, Routine
from isosim.algorithms.state import State
from isosim.caches import cached
from isosim.strategies.stages import Slots, indexed_slot


class Lead(IntEnum):
    """The step that the next kernel point waits for."""

    NOTHING = auto()
    MULTIPLY = auto()
    MULTIPLY_TWICE = auto()
    STEP = auto()
    """An isogeny, and its image of the slot above the others, which is the next kernel point."""
    STEP_AND_CURVE = auto()
    """The same before multiplications: they need the curve, and the image stays in its slot too."""


class Fused(NamedTuple):
    """A kind of routine: its lead, and how many waiting points it evaluates beside that."""

    lead: Lead
    evaluations: int = 0

    @property
    def slots(self) -> int:
        """How many slots of the queue the routine works on."""
        takes_the_top = self.lead in (Lead.STEP, Lead.STEP_AND_CURVE)
        return self.evaluations + 1 if takes_the_top else self.evaluations


@cached(1024)
def fused_routine(fused: Fused, isogeny: Isogeny, slots: Slots) -> Routine:
    """The routine of that kind. A lone multiplication is the isogeny's own routine."""
    if fused == Fused(Lead.MULTIPLY):
        return isogeny.run.multiply

    def body(state: State) -> None:
        _lead(state, fused, isogeny, slots)
        for offset in range(fused.evaluations):
            slot = indexed_slot(slots, offset)
            state.store(slot, isogeny.image(state, isogeny.load(state, slot)))

    lead = {
        Lead.NOTHING: "",
        Lead.MULTIPLY: isogeny.run.multiply.name,
        Lead.MULTIPLY_TWICE: f"{isogeny.run.multiply.name}_twice",
        Lead.STEP: f"step_{isogeny.degree}",
        Lead.STEP_AND_CURVE: f"step_{isogeny.degree}_curve",
    }[fused.lead]
    beside = f"eval_{isogeny.degree}_x{fused.evaluations}" if fused.evaluations else ""
    return Routine("_".join(filter(None, (lead, beside))), body)


def _lead(state: State, fused: Fused, isogeny: Isogeny, slots: Slots) -> None:
    if fused.lead in (Lead.MULTIPLY, Lead.MULTIPLY_TWICE):
        for _ in range(1 if fused.lead is Lead.MULTIPLY else 2):
            isogeny.run.multiply.body(state)
    elif fused.lead is not Lead.NOTHING:
        top, curve = indexed_slot(slots, fused.evaluations), state.load(isogeny.curve)
        isogeny.derive.body(state)
        image = isogeny.image(state, isogeny.load(state, top))
        state.store(isogeny.point, image)
        if fused.lead is Lead.STEP_AND_CURVE:
            state.store(top, image)
            if isogeny.run.start:
                isogeny.run.start.body(state)
        else:  # Storing the old curve back leaves the new one's operations unused, so they go.
            state.store(isogeny.curve, curve)
