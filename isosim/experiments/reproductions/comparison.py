"""Our figures beside a paper's. Each paper has a folder beside this file."""

import csv
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.resources import files
from typing import NamedTuple, TypeAlias

from isosim.registry import Registry


@dataclass(frozen=True)
class ComparedFigure:
    """One cell of a paper's table, with our figure for it."""

    table: str
    row: str
    column: str
    published: float
    ours: float
    error: float = field(init=False)
    """ours / published − 1"""
    fitted: bool = False
    """Whether this published figure was among those that a coefficient of ours was fitted to."""
    basis: str = "simulated"
    """`simulated` if an engine ran, `rule` if a formula of the model gives it, or `estimated`."""
    kind: str = "protocol"
    """What the error is summed up under, such as routine, protocol, count, area or clock."""

    def __post_init__(self) -> None:
        error = self.ours / self.published - 1 if self.published else self.ours
        object.__setattr__(self, "error", round(error, 6))


class Summary(NamedTuple):
    """The errors of those cells of one table that are of one kind, and fitted or not."""

    table: str
    kind: str
    fitted: bool
    cells: int
    median_error: float
    largest_error: float
    """Both are absolute values."""


@dataclass(frozen=True)
class Reproduction:
    """All that `isosim reproduce` prints for one paper."""

    citation: str
    cells: list[ComparedFigure]
    notes: list[str]
    """Why cells differ."""

    def summaries(self) -> list[Summary]:
        """The errors in groups. Fitted cells are never pooled with predicted ones."""
        groups: dict[tuple[str, str, bool], list[float]] = {}
        for cell in self.cells:
            groups.setdefault((cell.table, cell.kind, cell.fitted), []).append(abs(cell.error))
        return [
            Summary(*group, len(errors), statistics.median(errors), max(errors))
            for group, errors in groups.items()
        ]


Reproducer: TypeAlias = Callable[[int], Reproduction]
"""The function `reproduce` in a paper's `paper.py`. It draws its inputs from the given seed."""

REPRODUCTIONS = Registry[Reproducer]("paper", ["experiments/reproductions/*/paper.py"], "reproduce")


def reproduce(name: str, *, seed: int = 0) -> Reproduction:
    """Simulates the designs of a paper, such as `koziel2018`, and compares the figures."""
    return REPRODUCTIONS[name](seed)


def published_table(name: str) -> list[dict[str, str]]:
    """The rows of a table such as `koziel2018-table4`, from that paper's folder."""
    paper, _, table = name.partition("-")
    text = (files(__package__) / f"{paper}/tables/{table}.csv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines()))
