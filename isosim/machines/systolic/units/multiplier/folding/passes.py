"""How an operation becomes passes of the pipelines, and how their products become its result.

Each form's Verilog module lists its passes. None of its cycles depend on the technology.
"""

from dataclasses import dataclass

from isosim.machines.systolic.units.parts.staged_sums import StagedSums, wait
from isosim.models.opcodes import Opcode
from isosim.models.technologies.logic import Logic, Path, held


@dataclass(frozen=True)
class Passes:
    """The plain form: each operation is one pass on the operands as they are."""

    interval: int
    """Between two passes."""
    stages: int
    """The cycles of an addition."""
    depth: int

    name = "plain"
    modules = tuple[str, ...]()

    @property
    def lead(self) -> int:
        """From a start to the first pass, so that the second need not wait for its sums."""
        return 0

    @property
    def trail(self) -> int:
        """From the last product to the result."""
        return 0

    def skipped(self, opcode: Opcode) -> int:
        """The cycles by which this opcode's first pass comes later than the others'."""
        return 0

    def logic(self, sums: StagedSums) -> Logic:
        """All that is around the pipelines."""
        return Logic()

    def paths(self, sums: StagedSums) -> list[Path]:
        """Those that may be the longest of that."""
        return []


class SumsOfProducts(Passes):
    """An operation in GF(p) may have a second pass, whose product is added to the first."""

    name = "sums"
    modules = ("isosim_sum_factors",)

    @property
    def lead(self) -> int:
        """A negation takes the cycles of an addition."""
        return max(0, self.stages - self.interval)

    def logic(self, sums: StagedSums) -> Logic:
        """The negation, and each factor's wait and selection."""
        bits, second = sums.bits, self.lead + self.interval
        waits = wait(2 * bits, self.lead, self.interval) + wait(bits, second, 2 * self.interval)
        waits += wait(bits, second - self.stages, 2 * self.interval)
        return sums.of_two() + sums.gates(terms=2) + waits + Logic.selection(2 * bits, 2)

    def paths(self, sums: StagedSums) -> list[Path]:
        """That of the negation."""
        return [sums.path(terms=2, flags=1)]


class PairedPasses(SumsOfProducts):
    """Two pipelines each make one half of a word, as a sum of products."""

    name = "paired"
    modules = ("isosim_paired_factors",)

    def skipped(self, opcode: Opcode) -> int:
        """A square needs sums, so its one pass is where a product has its second."""
        return self.interval if opcode.name == "square" else 0

    def logic(self, sums: StagedSums) -> Logic:
        """A sum and a difference, and the waits and selections of four factors and a doubling."""
        bits, late = sums.bits, self.lead + self.interval
        waits = wait(3 * bits, self.lead, self.interval) + wait(2 * bits, late, self.interval)
        waits += wait(2 * bits, late - self.stages, self.interval)
        adders = sums.of_two() + sums.gates(terms=1) + sums.of_three(are_terms_held=False)
        return adders + waits + Logic.selection(5 * bits, 2)

    def paths(self, sums: StagedSums) -> list[Path]:
        """That of the difference."""
        later = [sums.chained_path()] if self.stages > 1 else []
        return [sums.path(terms=3, flags=1), *later]


class KaratsubaPasses(Passes):
    """One pipeline makes a product of words from three products, with sums before and after."""

    name = "karatsuba"
    modules = ("isosim_karatsuba_factors", "isosim_karatsuba_sums")

    @property
    def holds_options(self) -> bool:
        """Whether a register lies within the selection of each factor."""
        return self.depth > 1

    @property
    def lead(self) -> int:
        """The operands first go to registers, and a square's second pass takes sums of those."""
        return max(1 + self.holds_options, 1 + self.stages - self.interval)

    @property
    def trail(self) -> int:
        """One addition."""
        return self.stages

    def logic(self, sums: StagedSums) -> Logic:
        """Six held terms, their two sums and the selections, and then two chains and the word."""
        bits, factors = sums.bits, sums._replace(terms_stay=self.lead <= 1 + self.interval)
        before = held(6 * bits) + factors.of_two() + factors.of_three(are_terms_held=True)
        before += wait(4 * bits, self.lead - 1 - self.holds_options, self.interval)
        if self.holds_options:
            before += Logic(registers=5 * bits, selectors=2 * bits)
        else:
            before += Logic.selection(bits, 4) + Logic.selection(bits, 3)
        return before + 2 * sums.chains() + 2 * sums.skew() + held(4 * bits)

    def paths(self, sums: StagedSums) -> list[Path]:
        """That of the square's difference."""
        return [sums.chained_path()]
