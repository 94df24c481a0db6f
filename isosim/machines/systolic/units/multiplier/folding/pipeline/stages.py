"""A pipeline is a row of stages, each of which makes one number."""

from typing import Literal, NamedTuple

from isosim.machines.systolic.units.multiplier.folding.pipeline.folds import Step
from isosim.machines.systolic.units.multiplier.folding.pipeline.products import Product
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import Grid, Pace


class Row(NamedTuple):
    """One that a step adds up, beside those of its product."""

    source: Literal["number", "carries", "part", "rounding", "zero"]
    """The first two are what the step keeps."""
    shift: int = 0
    is_subtracted: bool = False


class Stage(NamedTuple):
    """The hardware that makes one number: perhaps a product, a sum of rows, and its resolution."""

    step: Step | None
    """None for the product of the operands."""
    product: Product | None
    """None if the step's constant is sparse."""
    grid: Grid
    start: int
    """The cycle in which its factors are there, counted from the start of a pass."""
    sum_cycles: int
    """0 if the product's rows are its words and carries already."""
    rows: tuple[Row, ...] = ()
    accumulates: bool = False
    """Whether its sum may add the products of two passes."""
    resolving_cycles: int = 0
    """0 if it has no carries, or if the next step takes them as they are."""

    @property
    def sum_start(self) -> int:
        """The cycle in which its rows are there."""
        return self.start + (self.product.cycles if self.product else 0)

    @property
    def last_sum_cycle(self) -> int:
        """The one in which an accumulator adds."""
        return self.sum_start + self.sum_cycles - 1

    @property
    def end(self) -> int:
        """The cycle in which its number is there."""
        return self.sum_start + self.sum_cycles + self.resolving_cycles

    @property
    def subtracted(self) -> tuple[int, ...]:
        """Those of its sum's rows that count as negative. A step with any has no product."""
        own = tuple(place for place, row in enumerate(self.rows) if row.is_subtracted)
        return self.product.subtracted if self.product else own

    @property
    def leaves_carries(self) -> bool:
        """Whether its number is two rows."""
        return bool(self.grid.cuts) and not self.resolving_cycles

    def resolved(self, pace: Pace) -> "Stage":
        """The same, with a number that is one row."""
        return self._replace(resolving_cycles=self.grid.resolving_cycles(pace))
