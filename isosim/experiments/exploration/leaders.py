"""The designs that an exploration ends by naming, and what limits each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from isosim.experiments.config.axes import AXES, extrapolated_axes
from isosim.experiments.exploration.goals import ROOMY, Aims
from isosim.experiments.exploration.steps import Answer
from isosim.experiments.results.front import Row, Sweep, candidates, costs
from isosim.experiments.results.misses import details_of, largest_parts
from isosim.experiments.results.wording import readable

_NEAR_LIMIT = 0.9
"""A design that uses more than this share of a limit is held back by it."""


@dataclass(frozen=True)
class Leader:
    """A design that is the best of its sweep in one or more figures."""

    titles: list[str]
    """`fastest`, `smallest` or `best-area-time`, or else `best` and the name of an objective."""
    row: Row
    keys: dict[str, Any]
    """The preset, and those that the search chose. With the user's keys, they make the design."""
    figures: list[str]
    """A sentence with its estimates, and one with its measurements if it has any."""
    limits: list[str]
    """Sentences on what keeps it from being faster or smaller."""
    command: str
    """The one that exports it."""


def leading_rows(swept: Sweep, aims: Aims, by_measurement: bool) -> dict[str, Row]:
    """By title. With `by_measurement`, only measured designs compete in a figure that some have."""
    area, time = aims.usual
    figures = {"fastest": time, "smallest": area, "best-area-time": "area_time"}
    figures |= {f"best {name}": name for name in aims.objectives if name not in aims.usual}
    found = {}
    for title, figure in figures.items():
        order = figure, time, area  # The last two break a tie.
        rows = [(row, row) for row in candidates(swept.rows, [figure])]
        measured = [(row, row["measured"]) for row, _ in rows if _holds(row, swept, order)]
        if contest := (measured if by_measurement and measured else rows):
            found[title], _ = min(contest, key=lambda pair: costs(pair[1], _known(pair[1], order)))
    return found


def figures_of(row: Row, aims: Aims, clock_basis: str) -> Iterator[str]:
    """Its objectives, its time and the resources that it takes, with their basis."""
    names = dict.fromkeys(("time_ms", "clock_mhz", *aims.usual, *aims.objectives, *aims.capacity))

    def listed(figures: Mapping[str, Any]) -> str:
        known = (name for name in names if figures[name] is not None)
        return ", ".join(f"{readable(figures[name])} {AXES[name].unit}" for name in known)

    doubt = " and extrapolated" if names.keys() & extrapolated_axes(row) else ""
    if clock_basis != "estimated" and row["clock_mhz"]:
        doubt += f", at a clock that is {clock_basis}"
    yield f"Simulated: {row['cycles']:,} cycles. Estimated{doubt}: {listed(row)}."
    if measured := row.get("measured"):
        yield f"{measured['basis'].capitalize()}: {listed(measured)}."


def limits_of(row: Row, directory: Path, swept: Sweep, aims: Aims) -> Iterator[str]:
    """What sets a design's clock and area, and which limits and resources it comes up against."""
    details = details_of(directory, row)
    if paths := details["paths_ns"]:
        longest = max(paths, key=paths.get)
        yield f"The longest estimated path is {longest}, with {paths[longest]:.2f} ns."
    yield from largest_parts(aims.usual[0], row, details, swept.settings)
    for name, limit in aims.limits.items():
        above, below = (limit, row[name]) if AXES[name].maximise else (row[name], limit)
        if above > _NEAR_LIMIT * below:
            yield f"It is near the limit of {readable(limit)} on {name}."
    for name, share in aims.fill(row).items():
        if share > ROOMY:
            yield f"It takes {share:.0%} of the device's {name}, which leaves a router little room."


def about_machines(firsts: Mapping[str, Sequence[Answer]], aims: Aims) -> Iterator[str]:
    """Which machines cannot compete, or do less of the job. `firsts` has their first drafts."""
    for machine, answers in firsts.items():
        drafts = [answer for answer in answers if answer.draft]
        known = {name for answer in drafts if answer.draft for name in answer.draft.figures}
        if not drafts:
            yield f"The machine {machine} is left out. {answers[0].reason}"
        elif lacking := [name for name in (*aims.objectives, *aims.limits) if name not in known]:
            yield f"The machine {machine} is not on the front, as it has no {lacking[0]} here."
        elif tasks := " and ".join(drafts[0].host_tasks):
            yield f"The machine {machine} leaves the task {tasks} to the host, uncounted."


def _holds(row: Row, swept: Sweep, figures: tuple[str, ...]) -> bool:
    """Whether the first figure was measured, and no measurement breaks a limit."""
    measured = row.get("measured", {})
    merged = row | {name: value for name, value in measured.items() if value is not None}
    return measured.get(figures[0]) is not None and not swept.settings.broken_limits(merged)


def _known(figures: Mapping[str, Any], names: tuple[str, ...]) -> list[str]:
    return [name for name in names if figures[name] is not None]
