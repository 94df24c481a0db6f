"""Turns the machines' offers into the families of designs that agree with the user's keys."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple, TypeAlias

from isosim.design.machine import MACHINES
from isosim.design.offers import Offer
from isosim.design.point import Design, resolve
from isosim.errors import InfeasibleError, InputError

Chosen: TypeAlias = dict[str, Any]
"""The keys that the search gives a design. They never include one of the user's."""
Choice: TypeAlias = Sequence[Chosen]
"""The alternatives for one key, or for several that change together."""


class Family(NamedTuple):
    """The designs of one offer."""

    first: Chosen
    hardware: list[Choice]
    """The choices that leave the program's routines and calls as they are."""
    program: list[Choice]
    free_keys: set[str]
    """All that its designs have and the user has not set."""

    @property
    def size(self) -> int:
        """The number of combinations, some of which cannot be built."""
        return math.prod(map(len, (*self.hardware, *self.program)))


def families(given: Mapping[str, object]) -> list[Family]:
    """Of the machine that `given` names, or else of each built-in one that takes those keys."""
    if "machine" in given:
        design = resolve(given)
        # A machine that offers nothing still has its one design.
        return _agreeing(design, _offers(design) or [Offer({})], given, {})
    found, refusals = list[Family](), list[InputError]()
    for machine in MACHINES.names():
        try:
            design = resolve({**given, "machine": machine})
        except InputError as error:
            if error.key in MACHINES[machine].model_fields:
                refusals.append(error)
        else:
            found += _agreeing(design, _offers(design), given, {"machine": machine})
    if not found and refusals:
        raise refusals[0]
    if not found:
        _check_one_machine(given)
    # Unless some machine has a key, the default one says which keys there are.
    return found or families({**given, "machine": resolve({}).common.machine})


def _check_one_machine(given: Mapping[str, object]) -> None:
    """Refuses two keys that no machine has together."""
    owners = {
        key: machines
        for key in given
        if (machines := [name for name in MACHINES.names() if key in MACHINES[name].model_fields])
    }
    for (key, machines), (other, others) in combinations(owners.items(), 2):
        if not set(machines) & set(others):
            raise InputError(
                f"{other}: it is a key of {' and '.join(others)}, and {key} is one of "
                f"{' and '.join(machines)}; no machine has both"
            )


def _offers(design: Design) -> Sequence[Offer]:
    design.workload.check()
    return design.machine.offers(design.workload.workload(), design.device.technology)


def _agreeing(
    design: Design, offers: Sequence[Offer], given: Mapping[str, object], named: Chosen
) -> list[Family]:
    """The families of those offers that contradict the user's keys the least."""
    values = _values(design)

    def contradictions(offer: Offer) -> tuple[int, int]:
        """The user's keys that it lacks, and those that it fixes at another value."""
        lacking = given.keys() - _first_design(design, offer, given).own_keys()
        varied = {name for names in offer.choices for name in _as_tuple(names)}
        fixed = (
            given.keys() & offer.first.keys() & type(design.machine).model_fields.keys()
        ) - varied
        return len(lacking), sum(values[name] != offer.first[name] for name in fixed)

    fewest = min(map(contradictions, offers), default=None)
    return [
        _family(design, each, given, named) for each in offers if contradictions(each) == fewest
    ]


def _first_design(design: Design, offer: Offer, given: Mapping[str, object]) -> Design:
    free = offer.first.keys() & _values(design).keys() - given.keys()
    return design.changed(**{name: offer.first[name] for name in free})


def _family(design: Design, offer: Offer, given: Mapping[str, object], named: Chosen) -> Family:
    start = _first_design(design, offer, given)
    values, free = _values(start), start.own_keys() - given.keys()
    first = named | {name: value for name, value in offer.first.items() if name in free}
    gating = {"clock_gating": (False, True)} if design.device.clock_gate else {}
    program_keys = {*type(design.workload).model_fields, *design.machine.program_keys}
    family = Family(first, [], [], free)
    for names, listed in (
        *gating.items(),
        *design.workload.offered.items(),
        *offer.choices.items(),
    ):
        choice = list(_alternatives(names, listed, free))
        if choice[1:]:
            (family.program if program_keys & choice[0].keys() else family.hardware).append(choice)
            first.update({name: values[name] for name in choice[0]})
    # One of the user's keys may rule out the first design, but not all those that are next to it.
    changes = (change for choice in (*family.hardware, *family.program) for change in choice)
    first |= next((each for each in ({}, *changes) if _may_be_built(start, each)), {})
    return family


def _may_be_built(design: Design, change: Chosen) -> bool:
    try:
        design.changed(**change).check()
    except InfeasibleError:
        return False
    return True


def _alternatives(
    names: str | tuple[str, ...], listed: Sequence[Any], free: set[str]
) -> Iterator[Chosen]:
    """Each once, without the keys that are not free."""
    rows = listed if isinstance(names, tuple) else [(value,) for value in listed]
    pairs = (zip(_as_tuple(names), row, strict=True) for row in rows)
    return map(dict, dict.fromkeys(tuple(pair for pair in row if pair[0] in free) for row in pairs))


def _values(design: Design) -> dict[str, Any]:
    return vars(design.common) | vars(design.workload) | vars(design.machine)


def _as_tuple(names: str | tuple[str, ...]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
