"""The wrapper's registers. Its Verilog, the driver's header and the README are made from these."""

from typing import NamedTuple

from isosim.rtl.host import HOST_BITS

ADDRESS_BITS = 12
"""The wrapper decodes a whole page of 4 KB, so that no register appears at a second address."""


class Field(NamedTuple):
    """A register by its offset in bytes, a flag by its bit, or an order by its code."""

    name: str
    number: int
    meaning: str


def _numbered(first: int, step: int, **meanings: str) -> tuple[Field, ...]:
    return tuple(
        Field(name, first + step * position, meaning)
        for position, (name, meaning) in enumerate(meanings.items())
    )


REGISTERS = _numbered(
    0,
    HOST_BITS // 8,
    ID="Read: a digest of the tasks, by which a driver knows its own core or job",
    STATUS="Read: the flags below",
    CONTROL="Write: one of the orders below",
    IRQ_ENABLE="Read and write: with bit 0 set, `irq` is high while `DONE` is. A reset keeps it.",
    CYCLES="Read: the cycles of all tasks and permutations since the reset, modulo 2^32",
    TASK="Write: a task's number. It opens the task for its inputs and its key.",
    INPUT="Write: the next word of the open task's inputs",
    KEY="Write: the next word of its key",
    OUTPUT="Read: the next word of the outputs of the task that has just ended",
    ABSORB="Write: the next word of a padded message. A permutation follows every 34th.",
    SQUEEZE="Read: the next of the 34 words that the last permutation gave",
    JOB_AT="Write, while a job is being loaded: the address of its next word",
    JOB_WORD="Write, while a job is being loaded: that word. The address then counts up.",
    CORE="Read: a digest of a loadable core's Verilog, or 0 for a fixed core",
)

FLAGS = _numbered(
    0,
    1,
    BUSY="A task or an erasure is under way",
    DONE="A task or an erasure has ended",
    REFUSED="An access got an error response",
    RESET="The core has been reset",
    LOCKED="No job can be loaded until the next reset",
)

ORDERS = _numbered(
    1,
    1,
    START="Runs the open task, once all its inputs and its whole key are written",
    HASH="Begins a new SHAKE256, if the core has a Keccak unit",
    WIPE="Stops the core. Zeroes the key, the buffer, the Keccak unit and the working registers.",
    ERASE="Wipes, and also overwrites what the pipelines and stale copies of registers hold",
    ACKNOWLEDGE="Clears `DONE`, `REFUSED` and `RESET`",
    LOAD="Erases a loadable core with its constants, and opens it for a job until `ID` is written",
    LOCK="Keeps the job that is loaded until the next reset",
)
