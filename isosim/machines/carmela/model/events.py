"""What a run of Carmela is counted in: the words that it fetches, and the MAC's work."""

from collections import defaultdict
from collections.abc import Sequence

from isosim.machines.carmela.model.encoding import LANES, PRODUCTS, Opcode
from isosim.machines.carmela.model.machine import CORRECTIONS, CarmelaMachine
from isosim.machines.carmela.model.overheads import executed_opcodes
from isosim.models.image import Image
from isosim.models.technologies.energy import WORDS, Events
from isosim.simulator.engine import RoutineUse

PASSES, WRITES = "passes", "writes"
"""Those of the lanes that have work."""
ISSUED, ISSUED_PRODUCTS = "issued", "issued products"
"""The passes of all lanes, as one that is not needed still passes the pipeline."""


def events(machine: CarmelaMachine, image: Image, uses: Sequence[RoutineUse]) -> Events:
    """Of all these calls."""
    counts: dict[str, float] = defaultdict(float)
    for use in uses:
        executed = executed_opcodes(image, use.entry)
        counts[WORDS] += use.calls * sum(n * LANES.get(code, 1) for code, n in executed.items())
        products = {code: executed[code] for code in PRODUCTS}
        sweeps = {code: executed[code] for code in (Opcode.ADD, Opcode.REDUCE, Opcode.TEST)}
        # The operations that the engine counted are spread evenly over the batches of their kind.
        for batches, operations in (products, use.products), (sweeps, use.additions):
            for code, count in batches.items():
                lanes = count and use.calls * operations * count / sum(batches.values())
                if code in PRODUCTS:  # It writes its quotient, and then its result.
                    passes, written = len(machine.passes(code)), 2 * machine.words
                    counts[ISSUED_PRODUCTS] += use.calls * count * LANES[code] * passes
                else:
                    passes = written = machine.words * (CORRECTIONS if code is Opcode.REDUCE else 1)
                counts[ISSUED] += use.calls * count * LANES[code] * passes
                counts[PASSES] += lanes * passes
                counts[WRITES] += lanes * written
    return counts
