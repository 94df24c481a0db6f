"""The additions of a core whose multiplier folds: in its lazy adders, and around its pipelines."""

from typing import NamedTuple

from isosim.machines.systolic.units.parts.sums import chunk_adder, chunk_path
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits, tiling
from isosim.models.technologies.logic import Logic, Path, held
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

MODULES = tuple(
    f"isosim_{name}" for name in ("ages", "wait", "chunk_adder", "chunk_subtractor", "staged_sum")
)
"""An isosim_staged_sum, and what a unit needs to time it."""


class StagedSums(NamedTuple):
    """The form of each isosim_staged_sum of one unit, on one technology."""

    bits: int
    stages: int
    block_bits: int
    has_chains: bool
    """Whether three terms that come from registers take two carry chains."""
    terms_stay: bool = False
    """Whether the terms stay until the last stage, so that no chunk waits in registers."""

    @staticmethod
    def of(bits: int, stages: int, is_fast: bool, technology: Technology) -> "StagedSums":
        """Sums of up to so many bits. The `fast` style selects between those of short blocks."""
        chunk = ceil_div(bits, stages)
        block = block_bits(technology, CARRY_SELECT_BITS if is_fast else chunk, chunk)
        has_chains = tiling(technology, chunk).carry_chains and block == chunk
        return StagedSums(bits, stages, block, has_chains)

    @property
    def chunk_bits(self) -> int:
        """The most that one stage adds."""
        return ceil_div(self.bits, self.stages)

    @property
    def is_fast(self) -> bool:
        """Whether a chunk has several blocks."""
        return self.block_bits < self.chunk_bits

    def first_chained(self, are_terms_held: bool) -> int:
        """The first stage with two carry chains. Those after the first always have held terms."""
        return int(not are_terms_held) if self.has_chains else self.stages

    def chains(self) -> Logic:
        """The additions of two terms, in all stages."""
        return self.stages * chunk_adder(self.chunk_bits, self.block_bits)

    def skew(self) -> Logic:
        """What lets each chunk of one term wait for its stage, or of a sum for the last stage."""
        chunks = (Logic.delay(self.bits / self.stages, stage) for stage in range(self.stages))
        return Logic() if self.terms_stay else sum(chunks, Logic())

    def of_two(self) -> Logic:
        """A sum or a difference of two terms, with its register."""
        return self.chains() + 3 * self.skew() + Logic(registers=self.bits + self.stages)

    def of_three(self, are_terms_held: bool) -> Logic:
        """x + y − z, with its register."""
        in_rows = self.bits * self.first_chained(are_terms_held) / self.stages
        # A full adder's price is that of one which shares its LUTs with a selector.
        third = Logic(compressors=in_rows, selectors=in_rows)
        third += Logic.additions(self.bits - in_rows, self.chunk_bits)
        return self.of_two() + third + self.skew()

    def gates(self, terms: int) -> Logic:
        """Those that set or clear so many terms. An FPGA's flip-flops do that for later stages."""
        return Logic(selectors=terms * self.chunk_bits)

    def path(self, terms: int, flags: int = 0) -> Path:
        """Through the first stage, where each of so many flags sets or clears a whole term."""
        path = chunk_path(self.chunk_bits, self.block_bits) + Path(full_adders=terms - 2)
        if not flags:
            return path
        fanout = flags * self.bits
        spread = Path(fanout=fanout) if self.is_fast else Path(chain_fanout=fanout)
        return Path(operands=1, gates=terms == 2) + spread + path

    def chained_path(self) -> Path:
        """Through a stage whose three terms come from registers."""
        return Path.adder_tree(3, self.chunk_bits) if self.has_chains else self.path(terms=3)


def wait(bits: int, cycles: int, interval: int) -> Logic:
    """An isosim_wait."""
    return Logic.delay(bits, cycles) if interval == 1 else held(bits * ceil_div(cycles, interval))
