"""The program ROM in fewer words, from which the Verilog restores every cycle's instruction.

An operation appears in three instruction words: where it reads, where its unit starts, and where it
writes. Between them lie words that only wait. Packing removes most of both kinds.

- A field may be stored some cycles early, which is its *lead*. It then passes a delay line of that
  length. With the right leads, an operation's start and often its write join the word that reads.
- Each word says how many `cycles` pass until the next, so waiting takes no word of its own.

No cycle changes, so the engines run the image as it is, and co-simulation checks the packing.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from isosim.caches import cached
from isosim.models.image import Image
from isosim.models.words import WordFormat, bits_for, pieces

_ROM_BITS_A_FLIP_FLOP = 32
"""About what a flip-flop is worth in area. A lead must save more than its delay line costs."""
_LEAST_COUNT_BITS = 2
"""The sequencer's counter of idle cycles ends at 2."""

_Cycles: TypeAlias = NDArray[np.bool_]
"""A flag for each cycle of all the routines, one after the other."""


class StoredProgram(NamedTuple):
    """An image as the Verilog holds it."""

    image: Image
    """Its `program` is in `format`, and its entries are addresses of that."""
    format: WordFormat
    leads: Mapping[str, int] = {}
    """If it is packed: the lead of each of the instruction's fields that is not always 0."""

    @property
    def delay_bits(self) -> int:
        """The flip-flops of all the delay lines."""
        return sum(lead * self.format.fields[name].width for name, lead in self.leads.items())


class StandIn(Image):
    """An image as another core stores it. Words of that core's format cannot be packed again."""


def stored_program(image: Image, instruction: WordFormat) -> StoredProgram:
    """The image itself, unless it `is_packed`."""
    if not image.is_packed or isinstance(image, StandIn):
        return StoredProgram(image, instruction)
    packed = _packed(image.program, tuple(sorted(image.routines.values())), instruction)
    # Only the entries change, which are a step's lowest field.
    (_, old_bits), *others = image.step_format.widths
    entries = {word: packed.entries[word % (1 << old_bits)] for word in set(image.strategy)}
    bits = bits_for(max(entries.values()))
    words = {word: word >> old_bits << bits | entry for word, entry in entries.items()}
    stored = replace(
        image,
        program=packed.words,
        strategy=tuple(map(words.__getitem__, image.strategy)),
        step_format=WordFormat((("entry", bits), *others)),
        routines={name: packed.entries[entry] for name, entry in image.routines.items()},
    )
    return StoredProgram(stored, packed.format, packed.leads)


class _Packed(NamedTuple):
    words: tuple[int, ...]
    format: WordFormat
    leads: dict[str, int]
    entries: dict[int, int]
    """The new address of each routine, by its old one."""


@cached(8)
def _packed(program: tuple[int, ...], entries: tuple[int, ...], instruction: WordFormat) -> _Packed:
    stall = instruction.pack(stall=1)
    starts = np.cumsum([0, *(word ^ stall if word & stall else 1 for word in program)])
    bounds = starts[[*entries, len(program)]]
    timelines = _timelines([0 if word & stall else word for word in program], starts, instruction)
    widths = {name: bits_for(int(values.max())) for name, values in timelines.items()}
    # The sequencer takes a routine to last from its first word to its last, so both must stay.
    kept = np.zeros(starts[-1], np.bool_)
    kept[bounds[:-1]] = kept[bounds[1:] - 1] = True
    leads = _leads({name: values > 0 for name, values in timelines.items()}, widths, kept, bounds)
    early = {name: np.roll(values, -leads[name]) for name, values in timelines.items()}
    cycles = np.flatnonzero(reduce(or_, (values > 0 for values in early.values()), kept))
    durations = np.diff(cycles, append=starts[-1])
    word_format = WordFormat.of(**widths, cycles=_count_bits(durations, sum(widths.values())))
    fields, (count_offset, count_bits) = word_format.fields, word_format.fields["cycles"]
    kind = _words_type(word_format)
    placed = (early[name][cycles].astype(kind) << fields[name].offset for name in early)
    contents = reduce(or_, placed).tolist()
    words: list[int] = []
    addresses = {}
    for cycle, content, duration in zip(cycles.tolist(), contents, durations.tolist(), strict=True):
        addresses[cycle] = len(words)
        # A wait that the field cannot count goes on in empty words.
        first, *further = pieces(duration, 2**count_bits - 1)
        words += content | first << count_offset, *(count << count_offset for count in further)
    moved = {entry: addresses[starts[entry]] for entry in entries}
    return _Packed(tuple(words), word_format, leads, moved)


def _words_type(word: WordFormat) -> type:
    """Python's integers are slow in an array, but a word may be too wide for any other."""
    return np.int64 if word.width < 64 else object


def _timelines(
    words: list[int], starts: NDArray[np.int_], instruction: WordFormat
) -> dict[str, NDArray[np.int_]]:
    """Each field's value in every cycle, unless that is always 0. Words act at their `starts`."""
    timelines = {}
    wide_words: NDArray[Any] = np.array(words, _words_type(instruction))
    for name, (offset, width) in instruction.fields.items():
        values = np.zeros(starts[-1], np.int_)
        values[starts[:-1]] = wide_words >> offset & (1 << width) - 1
        if values.any():
            timelines[name] = values
    return timelines


def _leads(
    used: dict[str, _Cycles], widths: dict[str, int], kept: _Cycles, bounds: NDArray[np.int_]
) -> dict[str, int]:
    """Moves one group of fields at a time to where it saves most, until none saves any more."""
    groups, word_bits = _groups(used), sum(widths.values())
    leads = dict.fromkeys(groups, 0)

    def best_lead(head: str) -> int:
        others = (np.roll(used[other], -lead) for other, lead in leads.items() if other != head)
        taken = reduce(or_, others, kept)
        stage_bits = _ROM_BITS_A_FLIP_FLOP * sum(widths[name] for name in groups[head])

        def bits(lead: int) -> int:
            words = int(np.count_nonzero(taken | np.roll(used[head], -lead)))
            return words * word_bits + lead * stage_bits

        # No field can be stored before its routine starts.
        return min(range(min(_first_uses(used[head], bounds)) + 1), key=bits)

    before = None
    while leads != before:
        before = dict(leads)
        for head in groups:
            leads[head] = best_lead(head)
    return {name: leads[head] for head, group in groups.items() for name in group}


def _groups(used: dict[str, _Cycles]) -> dict[str, list[str]]:
    """By their first fields. The others are only ever used beside that, as a write's address is."""
    groups: dict[str, list[str]] = {}
    for name in sorted(used, key=lambda name: -int(np.count_nonzero(used[name]))):
        heads = (head for head in groups if not (used[name] & ~used[head]).any())
        groups.setdefault(next(heads, name), []).append(name)
    return groups


def _first_uses(used: _Cycles, bounds: NDArray[np.int_]) -> Iterator[int]:
    """In each routine that has any, the cycle of the first."""
    routines = (used[start:end] for start, end in pairwise(bounds))
    return (int(routine.argmax()) for routine in routines if routine.any())


def _count_bits(durations: NDArray[np.int_], other_bits: int) -> int:
    """The width of `cycles` that gives the smallest ROM: a narrow one needs more empty words."""

    def rom_bits(bits: int) -> int:
        return int(np.ceil(durations / (2**bits - 1)).sum()) * (other_bits + bits)

    widest = max(_LEAST_COUNT_BITS, bits_for(int(durations.max())))
    return min(range(_LEAST_COUNT_BITS, widest + 1), key=rom_bits)
