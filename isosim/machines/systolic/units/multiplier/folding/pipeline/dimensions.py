"""The stages of a pipeline, and their cycles. Neither depends on the technology."""

import math
from dataclasses import dataclass
from functools import cached_property

from isosim.caches import cached
from isosim.machines.systolic.units.multiplier.folding.pipeline.folds import (
    Method,
    Slice,
    Step,
    best_method,
)
from isosim.machines.systolic.units.multiplier.folding.pipeline.inventory import inventory
from isosim.machines.systolic.units.multiplier.folding.pipeline.products import Product
from isosim.machines.systolic.units.multiplier.folding.pipeline.stages import Row, Stage
from isosim.machines.systolic.units.multiplier.folding.pipeline.sums import PACES, Grid, Pace
from isosim.models.opcodes import width
from isosim.models.reduction import Reduction
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

MAX_DEPTH = max(PACES)
MAX_KARATSUBA_LEVELS = 2

# A segment has room for the carries of any sum.
_MIN_SEGMENT_BITS = 16
# The sums of a reduction are about so much wider than the prime.
_FOLD_MARGIN_BITS = 12


@dataclass(frozen=True)
class Pipeline:
    """One multiplier in GF(p). A *pass* gives it two operands."""

    modulus: int
    operand_bound: int = 2
    """Both operands are below this multiple of p."""
    terms: int = 1
    """The most products, 1 or 2, that are added up before one reduction."""
    interval: int = 1
    """The least distance between two passes."""
    depth: int = 1
    karatsuba_levels: int = 0
    needs_montgomery: bool = False
    """Whether folds from the top are ruled out, after which a product with 1 may exceed p."""

    @property
    def operand_bits(self) -> int:
        """The width of each operand."""
        return width(self.operand_bound, self.modulus)

    @property
    def largest_sum(self) -> int:
        """The most that it has to reduce."""
        return self.terms * (self.operand_bound * self.modulus - 1) ** 2

    @cached_property
    def method(self) -> Method:
        """The steps of its reduction."""
        return best_method(self.modulus, self.largest_sum, needs_montgomery=self.needs_montgomery)

    @property
    def reduction(self) -> Reduction:
        """What fixes every bit of a result."""
        return self.method.reduction

    @cached_property
    def pace(self) -> Pace:
        """That of its depth, with segments that share a result evenly."""
        pace, bits = PACES[self.depth], self.modulus.bit_length() + _FOLD_MARGIN_BITS
        segment_bits = ceil_div(bits, ceil_div(bits, pace.segment_bits))
        return pace._replace(segment_bits=max(segment_bits, _MIN_SEGMENT_BITS))

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """That of the product, and one for each step."""
        return _stages(self)

    @property
    def result(self) -> Slice:
        """The last number, without the bits that only served to round it."""
        last = self.method.steps[-1]
        low = last.rounding.bit_length()
        return Slice(len(self.method.steps), low, last.bits - low)

    @property
    def latency(self) -> int:
        """From the start of a sum's last pass to the one cycle that shows its result."""
        return self.stages[-1].end

    @property
    def modules(self) -> tuple[str, ...]:
        """Those that its Verilog needs."""
        own = "row_sum", "carry_resolver", "tile_rows", "karatsuba_square", "product_rows"
        return tuple(f"isosim_{name}" for name in (*own, "dsp_chain", "delay", "chunk_adder"))

    def inventory(self, technology: Technology) -> Inventory:
        """What it consists of."""
        steps = self.method.steps
        product = self.stages[0].product
        assert product
        parameters = {
            "folding_digit_bits": Parameter(product.digit_bits, "multiplier_interval"),
            "folding_depth": Parameter(self.depth, "multiplier_depth"),
            "folding_karatsuba_levels": Parameter(product.levels, "karatsuba_levels"),
            "dense_folds": Parameter(any(not step.shifts for step in steps), "prime"),
        }
        parts = inventory(self.stages, self.interval, technology)
        return parts._replace(parameters=parameters)


@cached(64)
def _stages(pipeline: Pipeline) -> tuple[Stage, ...]:
    stages = [_product_stage(pipeline)]
    for step in pipeline.method.steps:
        if not _takes_carries(step, stages[-1]):
            stages[-1] = stages[-1].resolved(pipeline.pace)
        stages.append(_step_stage(pipeline, step, stages[-1]))
    return (*stages[:-1], stages[-1].resolved(pipeline.pace))


def _product_stage(pipeline: Pipeline) -> Stage:
    pace, side, bits = pipeline.pace, pipeline.operand_bits, pipeline.largest_sum.bit_length()
    levels = pipeline.karatsuba_levels
    product = Product(side, side, bits, pace, pipeline.interval, levels, holds_inputs=True)
    rows, adds_products = product.rows(product.timed_tiles), pipeline.terms > 1
    if product.digits > 1 and not adds_products:
        return Stage(None, product, product.grid, start=0, sum_cycles=0)
    cycles = pace.sum_cycles(rows, accumulates=adds_products)
    grid = Grid(bits, pace.segment_bits, pace.segment_bits, product.carry_bits + adds_products)
    return Stage(None, product, grid, start=0, sum_cycles=cycles, accumulates=adds_products)


def _takes_carries(step: Step, before: Stage) -> bool:
    """Whether the step's part lies below all carries, so that it can keep those as one more row.

    After a subtraction, words and carries add up to the number only modulo a power of two.
    """
    is_fold = step.keep is not None and step.keep.number == step.part.number
    is_below = all(step.part.low + step.part.bits <= cut for cut in before.grid.cuts)
    return is_fold and is_below and not before.subtracted


def _step_stage(pipeline: Pipeline, step: Step, before: Stage) -> Stage:
    pace, rows = pipeline.pace, _rows(step, before)
    product = None if step.shifts else _constant_product(pipeline, step)
    count = len(rows) + (product.rows(product.timed_tiles) if product else 0)
    carry_bits = product.carry_bits if product else count.bit_length()
    # If only a few low bits are added to, their carry chains end there.
    first_bits = min(pace.segment_bits, step.part.bits + step.constant.bit_length())
    if step.keep and before.leaves_carries:
        # Carries cost next to nothing if they lie at the very top of the new segments.
        top = before.grid.cuts[0] + before.grid.carry_bits - step.keep.low
        first_bits = (top - 1) % pace.segment_bits + 1
    grid = Grid(step.bits, first_bits, pace.segment_bits, carry_bits)
    return Stage(step, product, grid, before.end, max(1, pace.sum_cycles(count)), rows)


def _rows(step: Step, before: Stage) -> tuple[Row, ...]:
    """Each subtracted row follows one that is added, if need be a row of zeros."""
    added = [Row("number"), Row("carries")][: 1 + before.leaves_carries] if step.keep else []
    added += [Row("part", place) for sign, place in step.shifts if sign > 0]
    added += [Row("rounding")] * bool(step.rounding)
    rows = list[Row]()
    for sign, place in step.shifts:
        if sign < 0:
            rows += added.pop() if added else Row("zero"), Row("part", place, is_subtracted=True)
    return (*rows, *added)


def _constant_product(pipeline: Pipeline, step: Step) -> Product:
    """It takes as few cycles as it can with half the tiles of the operands' product."""
    sides = step.part.bits, step.odd_constant.bit_length()
    share = 2 * math.prod(sides) * pipeline.interval
    cycles = min(pipeline.interval, ceil_div(share, pipeline.operand_bits**2))
    return Product(
        *sides, step.bits, pipeline.pace, cycles, low=step.dropped_bits, shift=step.zeros
    )
