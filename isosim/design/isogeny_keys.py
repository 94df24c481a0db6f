"""The keys that the isogeny workloads share."""

from typing import Annotated, ClassVar

from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.design.keys import Keys, integer_key, key, name_in
from isosim.design.offers import Choices
from isosim.design.prime_key import ACCEPTS, PrimeKey, prime_of
from isosim.design.workload import WorkloadKeys
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.traversal import STRATEGIES, by_size, by_walk

FormulasKey = Annotated[str, name_in(FORMULAS)]

_STRATEGIES_WITHOUT_RATIO = ("balanced", "isogeny", "machine-aware", "multiplication")
"""Any other may read the ratio, as a plug-in can."""


class WalkSplits(Keys):
    """An explicit strategy: the pre-order splits of the 2-power and the 3-power walk."""

    two: tuple[int, ...]
    three: tuple[int, ...]


class WalkKeys(WorkloadKeys):
    """The keys of any workload with a `Walk`: its strategy and its queue."""

    offered: ClassVar[Choices] = {
        "queue_depth": (2, 3, 4, 6, 8, 12, 20),
        "parallel_evaluations": (1, 2, 4, 6, 12),
        "formulas": ("sike", "shallow", "shallower"),
    }

    strategy: Annotated[str, name_in(STRATEGIES)] | tuple[int, ...] | WalkSplits = key(
        "ratio",
        "The order of a walk's point multiplications and evaluations",
        f"{', '.join(STRATEGIES.names())}, a list with the split of each subtree size from 2 up, "
        "or {two: [...], three: [...]} with each walk's splits in pre-order",
    )
    strategy_ratio: float = key(
        2.0,
        "For `ratio` and `parallel`: the cost of a point multiplication, in evaluations",
        "a number from 0.001 to 1,000",
        ge=0.001,
        le=1000,
    )
    queue_depth: int = integer_key(12, "The most points that wait during a walk", 1, 2048)
    parallel_evaluations: int = integer_key(6, "The most points evaluated side by side", 1, 64)

    def idle_keys(self) -> list[str]:
        """The ratio is idle with a list of splits, and with a strategy that never reads it."""
        listed = not isinstance(self.strategy, str)
        return ["strategy_ratio"] if listed or self.strategy in _STRATEGIES_WITHOUT_RATIO else []

    def walks(self) -> WalkOptions:
        """The strategy as a function, however the user gave it, with the limits of the queue."""
        if isinstance(self.strategy, str):
            strategy = STRATEGIES[self.strategy]
        elif isinstance(self.strategy, WalkSplits):
            strategy = by_walk(self.strategy.two, self.strategy.three)
        else:
            strategy = by_size(self.strategy)
        return WalkOptions(
            strategy, self.strategy_ratio, self.queue_depth, self.parallel_evaluations
        )


class _CurveKeys(WorkloadKeys):
    prime: PrimeKey = key("p751", "The field's characteristic", ACCEPTS)
    formulas: FormulasKey = key(
        "sike", "The curve and isogeny formulas", " or ".join(FORMULAS.names())
    )

    def check(self) -> None:
        """Refuses exponents and a cofactor that give no usable prime."""
        prime_of(self.prime)


class IsogenyKeys(WalkKeys, _CurveKeys):
    """The prime, the formulas and the strategy of a workload that walks on an SIDH curve."""
