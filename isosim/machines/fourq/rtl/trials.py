"""Work for each of several cores, which the test bench runs on all of them at once."""

from random import Random
from typing import NamedTuple

from isosim.machines.fourq.model.machine import MODULUS
from isosim.models.image import Port
from isosim.rtl.host import writes_digest
from isosim.simulator.engine import Engine


class Trial(NamedTuple):
    """One task on one core, and what the simulator made of it."""

    written: dict[int, int]
    key: int
    cycles: int
    digest: int
    read: dict[int, int | None]


def trial(engine: Engine, port: Port, key_bits: int, seed: int) -> Trial:
    """The core computes alike on any values, so these need not be a point of the curve."""
    random = Random(seed)
    inputs, outputs = (
        [register for registers in variables.values() for register in registers]
        for variables in (port.inputs, port.outputs)
    )
    written = {register: random.randrange(MODULUS) for register in inputs}
    for register, value in written.items():
        engine.write(register, value)
    key = random.getrandbits(key_bits)
    run = engine.run(port, key, trace=True)
    read = {register: engine.read(register) for register in outputs}
    return Trial(written, key, run.cycles, writes_digest(run.writes), read)
