"""Figures, keys and designs in words, as labels, headers and the report show them.

A key's words follow from its name, so that a plug-in's keys need no entry here.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from isosim.experiments.config.axes import AXES

_MAX_LABEL = 44
_SPELLINGS = {"mac": "MAC", "karatsuba": "Karatsuba", "rom": "ROM", "ram": "RAM", "dsp": "DSP"}
_UNIT_SUFFIXES = {"_bits": "bits", "_mhz": "MHz"}
_SELF_EXPLAINING = ("name", "machine", "workload", "prime", "curve", "device")
"""The keys whose values, such as p751, need no further word."""

_FIGURE_NAME = re.compile(rf"\b({'|'.join(AXES)})\b")
_OTHER_HEADINGS = {
    "id": "Id",
    "cycles": "Cycles",
    "cycles_min": "Fewest cycles",
    "cycles_max": "Most cycles",
    "cycles_deviation": "Deviation of cycles",
    "pareto": "On the front",
}
_AREA_HEADINGS = {"rom_kge": "ROM", "ram_kge": "RAM", "total_kge": "Total area"}


class Heading(NamedTuple):
    """What stands over a column."""

    title: str
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title


def as_cell(value: object) -> object:
    """A list or a mapping as JSON, which a config accepts too."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else value


def readable(value: object) -> str:
    """On one line, with the digits that an estimate deserves."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(as_cell(value)))


def shorten(text: str) -> str:
    """The text on one line, cut to the length of a label."""
    text = readable(text)
    return text if len(text) <= _MAX_LABEL else f"{text[: _MAX_LABEL - 1]}…"


def spelled(name: str) -> str:
    """A name such as `mac_units` as the words "MAC units"."""
    return " ".join(_SPELLINGS.get(word, word) for word in name.split("_"))


def heading(name: str) -> Heading:
    """The words for a figure, a design key or any other column."""
    if name in _OTHER_HEADINGS:
        return Heading(_OTHER_HEADINGS[name])
    if name in _AREA_HEADINGS:
        return Heading(_AREA_HEADINGS[name], "kGE")
    if name in AXES:
        axis = AXES[name]
        if axis.needs_area and len(axis.factors) == 1 and name not in ("area", "kge", "um2"):
            return Heading(_capitalised(axis.unit))  # A count, such as "Flip-flops".
        return Heading(axis.label.partition(" (")[0], axis.unit)
    for suffix, unit in _UNIT_SUFFIXES.items():
        if name.endswith(suffix):
            return Heading(_capitalised(spelled(name.removesuffix(suffix))), unit)
    return Heading(_capitalised(spelled(name)))


def phrase(name: str, value: object) -> str:
    """One key with its value, such as "4 multipliers", "17-bit radix" or "list scheduler"."""
    words, shown = spelled(name), readable(value)
    if name in _SELF_EXPLAINING:
        return shown
    if isinstance(value, bool):
        return words if value else f"no {words}"
    if name.endswith("_kbit"):
        words = words.removesuffix(" kbit")
        return f"no {words}" if value == "none" else f"{shown} kbit {words}"
    if isinstance(value, str):
        return f"{'no' if value == 'none' else shown} {words}"
    if not isinstance(value, int | float):
        return f"{words} {shown}"
    if name.endswith("_bits") and name != "guard_bits":  # That one is a count.
        return f"{shown}-bit {words.removesuffix(' bits')}"
    if name.endswith("_mhz"):
        return f"{shown} MHz"
    if name.endswith("s"):
        return f"{shown} {_singular(words) if value == 1 else words}"
    return f"{words} {shown}"


def _singular(plural: str) -> str:
    """As in "multiplier", "batch" and "copy"."""
    if plural.endswith("ies"):
        return f"{plural.removesuffix('ies')}y"
    return re.sub(r"(?<=tch|.sh|.ss|..x)es$|(?<!s)s$", "", plural)


def active_keys(row: Mapping[str, Any], names: Iterable[str]) -> list[str]:
    """Those of the keys that the row's design has, and that have an effect on it."""
    idle = row.get("idle_keys", ())
    return [name for name in names if row["design"].get(name) is not None and name not in idle]


def worded_keys(row: Mapping[str, Any], names: Iterable[str]) -> list[str]:
    """The active keys, less those that another implies: `strategy_ratio` says `strategy: ratio`.

    Phrases that end in a number come last, as "ratio 1, 6 multipliers" would be misread.
    """
    active, design = active_keys(row, names), row["design"]
    said = [name for name in active if f"{name}_{design[name]}" not in active]

    def ends_in_number(name: str) -> bool:
        return type(design[name]) in (int, float) and not name.endswith(("s", *_UNIT_SUFFIXES))

    return sorted(said, key=ends_in_number)


def naming_keys(rows: Sequence[dict[str, Any]]) -> dict[str, list[str]]:
    """By id, the keys that tell a design from the sweep's others. A name of its own is enough."""
    # Imported here, as `isosim run` needs this module's other words and no store.
    from isosim.experiments.results.front import by_machine, varied_keys

    varied, keys = varied_keys(rows), {}
    names = Counter(row["design"].get("name") for row in rows)
    for own in by_machine(rows).values():
        swept = {*_SELF_EXPLAINING, *varied_keys(own)}
        telling = [name for name in varied if name in swept] or ["machine"]
        for row in own:
            has_own_name = "name" in row["design"] and names[row["design"]["name"]] == 1
            keys[row["id"]] = ["name"] if has_own_name else worded_keys(row, telling)
    return keys


def describe(row: Mapping[str, Any], names: Iterable[str]) -> str:
    """A design by the given keys, in words that need no legend."""
    return ", ".join(phrase(name, row["design"][name]) for name in worded_keys(row, names))


def in_words(sentence: str) -> str:
    """A message with each figure's name, such as `ffs` or `time_ms`, put into words."""

    def words(match: re.Match[str]) -> str:
        title = heading(match[0]).title
        return title if title[:2].isupper() else title[0].lower() + title[1:]

    return _FIGURE_NAME.sub(words, sentence)


def listed(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
