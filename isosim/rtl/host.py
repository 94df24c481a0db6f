"""The host port's commands, and the stimulus file that makes the test bench play the host."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import TypeAlias

from isosim.models.image import Image
from isosim.models.jobs import Job
from isosim.models.keccak import RATE_BYTES
from isosim.models.words import ceil_div
from isosim.simulator.engine import Hashing, Transaction, Write

HOST_BITS = 32
WORD_BYTES = HOST_BITS // 8
BLOCK_WORDS = RATE_BYTES // WORD_BYTES
"""The words of one block of SHAKE256."""
DIGEST_MODULUS = 0x9E3779B97F4A7C55
"""A 64-bit prime with no pattern. One such as 2^61 − 1 might be the workload's own, and would
then hide a result that is off by p."""

Line: TypeAlias = tuple[str, int, int]
"""One of a stimulus file: an action, a number and a value."""


class HostCommand(IntEnum):
    """The values of the port `command_i`. An export's README describes each."""

    NONE = 0
    SHIFT = 1
    STORE = 2
    LOAD = 3
    KEY = 4
    START = 5
    BLOCK = 6
    HASH = 7


def stimulus(
    transactions: Iterable[Transaction],
    hashings: Iterable[Hashing] = (),
    digests: bool = True,
    loading: Iterable[Line] = (),
) -> str:
    """The text of the file, from what the simulator's host wrote and read.

    With `digests`, each task that was traced is followed by the digest of its register writes.
    `loading` goes first.
    """
    lines = [*loading]
    lines += [line for transaction in transactions for line in _lines(transaction, digests)]
    lines += [line for hashing in hashings for line in _hashing_lines(hashing)]
    checks = sum(action in ("digest", "expect", "squeeze") for action, _, _ in lines)
    return "".join(
        f"{action} {at} {value:x}\n" for action, at, value in [*lines, ("end", checks, 0)]
    )


def job_lines(job: Job | None, image: Image) -> Iterator[Line]:
    """Those of a stimulus that erase a loadable core, and load this job."""
    if job is None:
        return
    yield "erase", job.value_bits, 0
    for address, words in job.runs():
        yield from (("job", address + entry, word) for entry, word in enumerate(words))
    for register, value in {**image.constants, **job.constants}.items():
        yield "write", register, value
    yield "loaded", 0, job.cycles(image)


def writes_digest(writes: Iterable[Write]) -> int:
    """What the test bench's task `record_write` leaves after these writes.

    Each write appends three 64-bit words to one long number: its cycle, its register, and the
    remainder of its value. The digest is the remainder of that number.
    """
    digest = 0
    for cycle, register, value in writes:
        appended = digest << 192 | cycle << 128 | register << 64 | value % DIGEST_MODULUS
        digest = appended % DIGEST_MODULUS
    return digest


def _lines(transaction: Transaction, digests: bool) -> Iterator[Line]:
    for register, value in transaction.written.items():
        yield "write", register, value
    yield "key", 0, transaction.key
    yield "run", transaction.port.first_step, transaction.run.cycles
    for register, value in transaction.read.items():
        yield "expect", register, value
    if digests and (writes := transaction.run.writes):
        yield "digest", len(writes), writes_digest(writes)


def _hashing_lines(hashing: Hashing) -> Iterator[Line]:
    """The host pads the message, and shifts it in and the digest out, block by block."""
    clear = "hash", 0, hashing.unit.clear_cycles
    permute = "hash", 1, hashing.unit.permutation_cycles
    blocks = ceil_div(len(hashing.message) + 1, RATE_BYTES)
    padded = bytearray((hashing.message + b"\x1f").ljust(blocks * RATE_BYTES, b"\0"))
    padded[-1] |= 0x80
    yield clear
    for count, word in enumerate(_words(bytes(padded)), start=1):
        yield "absorb", 0, int.from_bytes(word, "little")
        if count % BLOCK_WORDS == 0:
            yield permute
    for count, word in enumerate(_words(hashing.digest)):
        if count and count % BLOCK_WORDS == 0:
            yield permute
        yield "squeeze", len(word), int.from_bytes(word, "little")


def _words(data: bytes) -> list[bytes]:
    return [data[start : start + WORD_BYTES] for start in range(0, len(data), WORD_BYTES)]
