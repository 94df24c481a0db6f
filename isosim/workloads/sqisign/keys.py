"""`workload: sqisign`, the verification of one signature."""

from pathlib import Path
from typing import Literal

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.design.isogeny_keys import FormulasKey, IsogenyKeys, WalkKeys
from isosim.design.keys import key
from isosim.workloads.sqisign.parameters import parameter_sets
from isosim.workloads.sqisign.workload import SqisignVerification


class SqisignKeys(WalkKeys):
    """The level, and how both walks are done. A queued pair of theta points takes 16 registers."""

    driver = Path(__file__).parent / "driver"

    level: Literal[1, 3, 5] = key(1, "NIST's security level")
    formulas: FormulasKey = IsogenyKeys.with_default("formulas", "sike")
    queue_depth: int = WalkKeys.with_default("queue_depth", 4)
    parallel_evaluations: int = WalkKeys.with_default("parallel_evaluations", 1)

    @property
    def problem(self) -> str:
        """Such as "SQIsign level 1"."""
        return f"SQIsign level {self.level}"

    def workload(self) -> SqisignVerification:
        """The verification at this level."""
        return SqisignVerification(parameter_sets()[self.level], FORMULAS[self.formulas].four)


KEYS = SqisignKeys
