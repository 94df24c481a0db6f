"""The decode register's flags, each derived from the codes of one field of the instruction."""

from typing import NamedTuple

from isosim.machines.fourq.model.encoding import PARTIAL_PRODUCTS, AdderOp, MultiplierOp
from isosim.machines.fourq.model.machine import ACCUMULATIONS


class Flag(NamedTuple):
    """It is high in a cycle whose word holds one of these codes in that field."""

    name: str
    field: str
    codes: tuple[AdderOp | MultiplierOp, ...]


_STEPS = dict(zip(PARTIAL_PRODUCTS, ACCUMULATIONS, strict=True))

FLAGS = (
    Flag("load_multiplier", "multiplier", (MultiplierOp.LOAD,)),
    Flag("multiply", "multiplier", PARTIAL_PRODUCTS),
    Flag("high_a", "multiplier", (MultiplierOp.HIGH_LOW, MultiplierOp.HIGH_HIGH)),
    Flag("high_b", "multiplier", (MultiplierOp.LOW_HIGH, MultiplierOp.HIGH_HIGH)),
    Flag("clears_first", "multiplier", tuple(op for op in _STEPS if _STEPS[op].clears_first)),
    Flag("shifts_after", "multiplier", tuple(op for op in _STEPS if _STEPS[op].shifts_after)),
    Flag("add", "adder", tuple(op for op in AdderOp if op is not AdderOp.NONE)),
    Flag(
        "from_result",
        "adder",
        (AdderOp.ADD_TO_RESULT, AdderOp.SUBTRACT_FROM_RESULT, AdderOp.REDUCE),
    ),
    Flag("fold", "adder", (AdderOp.FOLD,)),
    Flag("reduce", "adder", (AdderOp.REDUCE,)),
)

SUBTRACTING = AdderOp.SUBTRACT, AdderOp.SUBTRACT_FROM_RESULT
KEEPING_SIGN = AdderOp.NONE, AdderOp.REDUCE
"""These leave the adder's sign as it is, since a reduction needs that of the pass before it."""
