"""What measurement says of a front: which designs leave it, join it or swap places.

Measured figures are compared only with those of the same tools, and never with an estimate.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from isosim.experiments.config.axes import AXES, on_technology
from isosim.experiments.config.fabrics import fabric_of, technology_shown
from isosim.experiments.config.loading import Settings
from isosim.experiments.results.front import (
    CHOICES,
    Row,
    Sweep,
    candidates,
    costs,
    distinct,
    effective_id,
    grouped,
    non_dominated,
)
from isosim.models.technologies.xilinx import SERIES_7

MAX_SENTENCES = 8
"""Of the changes to one front. The rest are counted."""


class Reordering(NamedTuple):
    """One way in which the measured figures order designs otherwise than the estimates."""

    wording: str
    """With {} for each of `rows`."""
    rows: tuple[Row, ...]

    def sentence(self, name: Callable[[Row], str] = lambda row: row["id"]) -> str:
        """With each design called by its `name`."""
        return self.wording.format(*map(name, self.rows))


@dataclass(frozen=True)
class MeasuredFront:
    """The designs of one front's group that the same tools measured."""

    basis: str
    tool: str
    rows: list[Row]
    front: list[Row] | None
    """The rows that no other beats in measured figures. None if an objective is not measured."""
    changes: list[Reordering]
    remarks: list[str]
    """What was measured by what, and what that cannot show."""

    def holds(self, row: Row) -> bool | None:
        """Whether a row is on `front`."""
        return None if self.front is None else any(row["id"] == own["id"] for own in self.front)

    def verdict(self, row: Row) -> dict[str, object]:
        """A row's `measured`, with `pareto` for this front, and the `changes` that concern it."""
        changes = [change.sentence() for change in self.changes if row in change.rows]
        return {**row["measured"], "pareto": self.holds(row), "changes": changes}

    def sentences(
        self, name: Callable[[Row], str] = lambda row: row["id"], reword: Callable[[str], str] = str
    ) -> list[str]:
        """The remarks, and then the changes. `reword` changes them, but not the designs' names."""
        shown = (Reordering(reword(text), rows) for text, rows in self.changes[:MAX_SENTENCES])
        said = [change.sentence(name) for change in shown]
        if further := len(self.changes) - len(said):
            said.append(f"Further changes: {further:,}.")
        return [*map(reword, self.remarks), *said]


def as_measured(row: Row) -> Row:
    """The row with each measured figure in its estimate's place, and None for the others."""
    # The tools count area, so a limit on it can be checked even where there is no estimate.
    others = {name: value for name, value in row.items() if name != "unchecked_limits"}
    return others | {name: row["measured"][name] for name in AXES}


def is_like_estimate(row: Row) -> bool:
    """Whether the tools measured what the model estimates. On the 7 series that takes Vivado."""
    return fabric_of(row["design"]).technology is not SERIES_7


def measured_fronts(
    rows: Sequence[Row], objectives: Sequence[str], settings: Settings
) -> list[MeasuredFront]:
    """One for each set of tools that measured any of the rows, which are one of `Sweep.groups`."""
    confirmed = distinct(row for row in rows if "measured" in row)
    by_tools = grouped(confirmed, lambda row: (row["measured"]["basis"], row["measured"]["tool"]))
    if not by_tools:
        return []
    names = on_technology(objectives, technology_shown(rows))
    estimated = non_dominated(rows, names)
    return [_compare(own, estimated, names, settings) for own in by_tools.values()]


def _compare(
    rows: list[Row], whole_front: list[Row], objectives: Sequence[str], settings: Settings
) -> MeasuredFront:
    basis, tool = rows[0]["measured"]["basis"], rows[0]["measured"]["tool"]
    on_front = set(map(effective_id, whole_front))
    estimated = [row for row in rows if effective_id(row) in on_front]
    unknown = [name for name in objectives if any(row["measured"][name] is None for row in rows)]
    front = None
    changes: list[Reordering] = []
    if not unknown and is_like_estimate(rows[0]):
        front, changes = _front_and_changes(basis, rows, estimated, objectives, settings)
    contenders = distinct([*estimated, *(front or ())])
    changes += _swaps(basis, contenders, [name for name in objectives if name not in unknown])
    if front:
        changes += _other_best(basis, front, rows)
    remarks = [
        f"{basis.capitalize()} by {tool}: {len(estimated):,} of the front's {len(whole_front):,} "
        f"designs, and {len(rows) - len(estimated):,} off it."
    ]
    if not is_like_estimate(rows[0]):
        remarks.append("Yosys's counts are not Vivado's, which are what the model estimates.")
    if unknown:
        remarks.append(f"That gives no {' or '.join(unknown)}, so it cannot confirm the front.")
    remarks += dict.fromkeys(note for row in rows for note in row["measured"]["notes"])
    if changes:
        remarks.append("The order changed.")
    elif front is not None and len(estimated) > 1:
        remarks.append(f"The {basis} designs keep their order.")
    return MeasuredFront(basis, tool, rows, front, changes, remarks)


def _front_and_changes(
    basis: str, rows: list[Row], estimated: list[Row], objectives: Sequence[str], settings: Settings
) -> tuple[list[Row], list[Reordering]]:
    """The measured front, and the designs that left the estimated one or joined it."""
    by_id = {row["id"]: row for row in rows}
    broken = {row["id"]: broken_when_measured(row, settings) for row in rows}
    within_limits = [as_measured(row) | {"status": "ok"} for row in rows if not broken[row["id"]]]
    front = [by_id[row["id"]] for row in non_dominated(within_limits, objectives)]
    is_on = {row["id"] for row in front}
    changes = []
    for row in (row for row in estimated if row["id"] not in is_on):
        if reasons := broken[row["id"]]:
            changes.append(Reordering(f"When {basis}, {{}} breaks a limit ({reasons[0]}).", (row,)))
        else:
            better = next(other for other in front if _dominates(other, row, objectives))
            changes.append(Reordering(f"When {basis}, {{}} is dominated by {{}}.", (row, better)))
    # A design that only an unmeasured one beat has shown nothing new.
    unbeaten = {row["id"] for row in non_dominated(rows, objectives)}
    joined = (row for row in front if unbeaten and row["id"] not in unbeaten)
    changes += (Reordering(f"When {basis}, {{}} joins the front.", (row,)) for row in joined)
    return front, changes


def broken_when_measured(row: Row, settings: Settings) -> list[str]:
    """A reason for each limit that a measured row breaks. An estimate fills any gap."""
    measured = row["measured"]
    known = {name: row[name] if measured[name] is None else measured[name] for name in AXES}
    return settings.broken_limits(known)


def _dominates(better: Row, row: Row, objectives: Sequence[str]) -> bool:
    pairs = zip(*(costs(side["measured"], objectives) for side in (better, row)), strict=True)
    return all(ours <= theirs for ours, theirs in pairs)


def _swaps(basis: str, rows: Sequence[Row], objectives: Sequence[str]) -> Iterator[Reordering]:
    for first, second in itertools.combinations(rows, 2):
        swapped = [
            name
            for name in objectives
            if None not in (first[name], second[name])
            and (first[name] - second[name]) * (first["measured"][name] - second["measured"][name])
            < 0
        ]
        if swapped:
            wording = f"When {basis}, {{}} and {{}} swap places in {' and '.join(swapped)}."
            yield Reordering(wording, (first, second))


def _other_best(basis: str, front: list[Row], rows: list[Row]) -> Iterator[Reordering]:
    """The order by area × time can change though the front stays as it is."""
    (figure,) = on_technology(["area_time"], technology_shown(front))
    if known := candidates(rows, [figure]):
        expected = min(known, key=lambda row: row[figure])
        measured = (row for row in (expected, *front) if row["measured"][figure] is not None)
        best = min(measured, key=lambda row: row["measured"][figure], default=expected)
        if best is not expected:
            wording = f"When {basis}, the least {figure} is that of {{}}, not of {{}}."
            yield Reordering(wording, (best, expected))


def compared_front(swept: Sweep, objectives: Sequence[str], also: Iterable[str] = ()) -> list[Row]:
    """Each group's front, then the rows on its measured fronts, then those with an id in `also`.

    Where anything was measured, each row has `pareto`, for the estimates. Its `measured` gains
    `pareto` too, and the `changes` that concern it.
    """
    fronts, wanted, shown = swept.fronts(objectives), set(also), []
    for title, rows in swept.groups().items():
        compared = measured_fronts(rows, objectives, swept.settings)
        if not compared:
            shown += fronts[title]
            continue
        joining = [row for measured in compared for row in measured.front or ()]
        verdicts = {
            effective_id(row): measured.verdict(row)
            for measured in compared
            for row in measured.rows
        }
        on_front = {row["id"] for row in fronts[title]}
        asked = {row["id"]: row for row in rows if row["id"] in wanted}
        best = {row["id"]: row for row in distinct([*fronts[title], *joining])}
        for row in (best | asked).values():
            verdict = verdicts.get(effective_id(row))  # Designs that differ in idle keys share it.
            flags = {"pareto": row["id"] in on_front}
            shown.append(row | flags | ({"measured": verdict} if verdict else {}))
    return shown


def preference(swept: Sweep, point: str, chosen: Row) -> list[str]:
    """A note if `point` is a choice such as `fastest`, and measurement would make another."""
    if point.lower() not in CHOICES:
        return []
    (rows,) = (rows for rows in swept.groups().values() if any(row is chosen for row in rows))
    (figure,) = on_technology([CHOICES[point.lower()]], technology_shown([chosen]))
    notes = []
    for measured in measured_fronts(rows, [figure], swept.settings):
        own = next(
            (row for row in measured.rows if effective_id(row) == effective_id(chosen)), None
        )
        if not measured.front or (own and measured.holds(own)):
            continue
        if own is None:
            ours = f"this one is not {measured.basis} by {measured.tool}"
        elif broken := broken_when_measured(own, swept.settings):
            ours = f"this one breaks a limit ({broken[0]})"
        else:
            ours = f"this one's is {own['measured'][figure]:,.6g}"
        best = measured.front[0]
        notes.append(
            f"The estimates chose {chosen['id']}. Of the {measured.basis} designs, {best['id']} is "
            f"the best: its {figure} is {best['measured'][figure]:,.6g}, and {ours}. "
            f"--point {best['id']} exports it."
        )
    return notes
