"""The operations with which the test bench tries a user's module alone."""

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from isosim.models.opcodes import Opcode
from isosim.simulator.residues import Residues

_MOST_EDGES = 32


class Trial(NamedTuple):
    """One operation, with the results that the simulator gives."""

    opcode: int
    """Its place among the unit's."""
    operands: Sequence[int]
    results: Sequence[int]


def trials(opcodes: Sequence[Opcode], p: int, residues: Residues) -> list[Trial]:
    """Operands at the edges, and random ones between them. No two in a row have equal results."""
    random, count = Random(0), opcodes[0].operands
    edges = list(product((0, 1, p - 1, p, 2 * p - 1), repeat=count))
    extremes = [(value,) * count for value in (0, p, 2 * p - 1)]
    edges = edges if len(edges) <= _MOST_EDGES else extremes + random.sample(edges, _MOST_EDGES)
    found: list[Trial] = []
    for edge, (place, opcode) in product(edges, enumerate(opcodes)):
        for operands in [random.randrange(2 * p) for _ in edge], edge:
            results = residues.evaluate(opcode, operands)
            # What is already at the output, as 0 may be after a reset, would seem to come early.
            if results != (found[-1].results if found else [0] * len(results)):
                found.append(Trial(place, operands, results))
    # Only a unit that gives nothing but 0 is left without any.
    return found or [Trial(0, edges[0], residues.evaluate(opcodes[0], edges[0]))]
