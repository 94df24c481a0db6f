"""The words beside the points of a front. Each label can be read without a key to it."""

import math
from collections.abc import Iterable, Sequence

from isosim.experiments.figures.view import View
from isosim.experiments.results.front import Row, by_machine, costs, varied_keys
from isosim.experiments.results.wording import (
    active_keys,
    describe,
    listed,
    phrase,
    shorten,
    spelled,
    worded_keys,
)

SHORT_LABEL = 30
CHARACTERS_AN_INCH = 45
"""Longer labels lose the keys that they can do without, if together they have more than this."""

_MARKER_INCHES = 0.08


def crowds_of(front: list[Row], drawn: list[Row], view: View) -> list[list[Row]]:
    """Runs of one machine's front points whose markers would cover each other."""
    axes, logarithmic = view.axes, view.logarithmic

    def position(row: Row, name: str) -> float:
        return math.log(row[name]) if name in logarithmic else float(row[name])

    reach = {}
    for name, inches in zip(axes, view.frame_inches, strict=True):
        positions = [position(row, name) for row in drawn if row[name] is not None]
        span = max(positions, default=0) - min(positions, default=0)
        reach[name] = span * _MARKER_INCHES / inches
    crowds: list[list[Row]] = []
    for row in reversed(front):
        first = crowds[-1][0] if crowds else row
        near = all(abs(position(row, name) - position(first, name)) <= reach[name] for name in axes)
        if crowds and near and row["design"]["machine"] == first["design"]["machine"]:
            crowds[-1].append(row)
        else:
            crowds.append([row])
    return [sorted(crowd, key=lambda row: costs(row, axes[::-1])) for crowd in reversed(crowds)]


def point_labels(
    crowds: list[list[Row]], usable: list[Row], view: View
) -> tuple[list[tuple[Row, str]], list[str]]:
    """A label for the first row of each crowd, and notes on the keys that the labels leave out."""
    if view.label_keys is not None and not view.label_keys:
        return [], []
    texts, notes, machines = {}, [], by_machine(usable)
    room = max(SHORT_LABEL, CHARACTERS_AN_INCH * view.inches / max(len(crowds), 1))
    with_hidden = by_machine(row for crowd in crowds for row in crowd)
    for machine, rows in by_machine(crowd[0] for crowd in crowds).items():
        swept = varied_keys(machines[machine])
        keys = view.label_keys or _telling_keys(rows, with_hidden[machine], swept, room)
        is_told = len(machines) == 1 or "machine" in (view.colour, view.shape)
        names_machine = not (is_told or view.label_keys or keys == ["name"])
        automatic: dict[str, None] = {}
        for row in rows:
            worded = worded_keys(row, keys)
            # "auto" tells a reader nothing, so a note says it once for all labels.
            said = [name for name in worded if row["design"][name] != "auto"] or worded
            automatic |= dict.fromkeys(name for name in worded if name not in said)
            words = [phrase(name, row["design"][name]) for name in said]
            words = [machine, *words] if names_machine else words
            texts[row["id"]] = ", ".join(
                map(shorten, words or [row["design"].get("name", machine)])
            )
        if automatic:
            notes.append(f"Unless a label gives them, {listed(map(spelled, automatic))} are auto.")
        if keys != ["name"]:
            notes += _unsaid(machine, with_hidden[machine], keys, swept, view)
    labels = [
        (row, texts[row["id"]] + (f" (and {len(hidden):,} more)" if hidden else ""))
        for row, *hidden in crowds
    ]
    return labels, notes


def _telling_keys(
    labelled: list[Row], with_hidden: list[Row], swept: list[str], room: float
) -> list[str]:
    """The keys in which one machine's designs differ, and fewer if the labels would be long."""
    names = {row["design"].get("name") for row in labelled} - {None}
    if len(names) == len(labelled) and "name" in swept:
        return ["name"]
    keys = [name for name in swept if len(_values(with_hidden, name)) > 1] or swept

    def worth(name: str) -> tuple[int, int]:
        """A key tells more with more values, and takes less room if fewer designs have it."""
        return len(_values(labelled, name)), -sum(len(active_keys(row, [name])) for row in labelled)

    keys = sorted(keys, key=worth, reverse=True)
    for name in keys[::-1]:
        fewer = [other for other in keys if other != name]
        is_long = max(len(describe(row, keys)) for row in labelled) > room
        if is_long and fewer and _told_apart(labelled, fewer) >= _told_apart(labelled, keys):
            keys = fewer
    return keys


def _told_apart(rows: list[Row], keys: Sequence[str]) -> int:
    """How many different labels these keys give. One that is a mere part of another is none."""
    labels = {frozenset(describe(row, [name]) for name in keys) - {""} for row in rows}
    # Only a label that lacks a key can be such a part.
    partial = (label for label in labels if len(label) < len(keys))
    return len(labels) - sum(any(label < other for other in labels) for label in partial)


def _values(rows: Iterable[Row], name: str) -> set[str]:
    """With an empty text for the designs on which the key has no effect."""
    return {describe(row, [name]) for row in rows}


def _unsaid(
    machine: str, rows: list[Row], keys: Sequence[str], swept: list[str], view: View
) -> list[str]:
    """What a reader needs beside the labels and the legend to know these designs."""
    others = [name for name in swept if name not in (*keys, view.colour, view.shape)]
    others = [name for name in others if any(active_keys(row, [name]) for row in rows)]
    differing = [name for name in others if len(_values(rows, name)) > 1]
    common = [name for name in worded_keys(rows[0], swept) if name in set(others) - set(differing)]
    facts = [f"all have {describe(rows[0], common)}"] if common else []
    if differing:
        facts.append(f"also differ in {listed(map(spelled, differing))}")
    return [f"The labelled {machine} designs {', and '.join(facts)}."] if facts else []
