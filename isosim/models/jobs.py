"""A job: the prime, the constants and the program that a host loads into a loadable core.

Such a core's Verilog depends on its design keys alone. All that depends on the workload lies in
memories, which the host writes through one port, 32 bits at a time.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from isosim.errors import InfeasibleError
from isosim.models.image import Image
from isosim.models.strategy_rom import strategy_rom
from isosim.models.words import WordFormat, bits_for, ceil_div

LANE_BITS = 32
ADDRESS = WordFormat.of(entry=16, lane=8, memory=4)
"""That of the job's port. Lane n is the nth word of an entry, from its lowest bit up."""
MOST_ENTRIES = 1 << ADDRESS.fields["entry"].width

START_CYCLES = 2
"""What a task waits for its first step, which a fixed core has as a constant of its logic."""

_SLOT_BITS = 8
"""A step's index also names a slot of the queue, however short the key is."""


class Run(NamedTuple):
    """Words for the job's port, at successive addresses."""

    address: int
    words: Sequence[int]


class JobMemory(NamedTuple):
    """One memory that the host fills. With a depth of 1, it is a register."""

    name: str
    width: int
    depth: int
    words: Sequence[int]
    """Its first entries. Only these may depend on the workload."""
    format: WordFormat | None = None
    """The fields of an entry, for a template that takes it apart."""

    def runs(self, number: int) -> Iterator[Run]:
        """What fills it, lane by lane, if it is the memory with this number."""
        for lane in range(ceil_div(self.width, LANE_BITS)):
            words = [(word >> lane * LANE_BITS) % (1 << LANE_BITS) for word in self.words]
            yield Run(ADDRESS.pack(memory=number, lane=lane), words)


class Job(NamedTuple):
    """What one workload puts into a loadable core, besides the constants of its image."""

    memories: tuple[JobMemory, ...]
    """Each has its place here as its number in the job's port."""
    register_bits: int
    """Those of the core's registers, which the host always moves whole."""
    value_bits: int
    """The low bits of a register that this job uses. In an output, the host ignores the others."""
    constants: Mapping[int, int] = {}
    """Further registers that the host fills once, beside those of the image."""
    store_cycles: int = 1
    """Those of the command STORE, with any in which the core is then busy."""

    def runs(self) -> list[Run]:
        """What fills all its memories."""
        return [run for number, memory in enumerate(self.memories) for run in memory.runs(number)]

    def cycles(self, image: Image) -> int:
        """Those of loading at the core's own ports: one for each word, and those of each store."""
        stores = len({*image.constants, *self.constants})
        words = sum(len(run.words) for run in self.runs())
        return words + stores * (ceil_div(self.register_bits, LANE_BITS) + self.store_cycles)


def require(key: str, needed: int, have: int, what: str) -> None:
    """Refuses a job that needs more than the design key `key` gives the core."""
    if needed > have:
        raise InfeasibleError(
            f"{key}: this job needs {needed:,} {what}, and the core takes {have:,}; "
            f"set {key} to at least {needed}"
        )


class Capacity(NamedTuple):
    """The largest job that a loadable core takes. Each field is the design key `max_...`."""

    prime_bits: int
    key_bits: int
    program_words: int
    steps: int

    def check(self, image: Image, modulus: int) -> None:
        """Refuses a job that is too large, with the size that it needs."""
        key_bits = max(port.key_bits for port in image.tasks.values())
        require("max_prime_bits", modulus.bit_length(), self.prime_bits, "bits for its prime")
        require("max_key_bits", key_bits, self.key_bits, "bits for its key")
        require("max_program_words", len(image.program), self.program_words, "instructions")
        require("max_steps", len(image.strategy), self.steps, "steps")

    def sequencer_memories(
        self, image: Image, instruction_bits: int, lengths: bool = True
    ) -> tuple[JobMemory, JobMemory]:
        """The two memories of `isosim_sequencer`. A step has its routine's length if `lengths`."""
        fixed = strategy_rom(image)
        steps = {word: fixed.format.unpack(word) for word in set(fixed.words)}
        # A step repeats once for each bit of the key, or of an exponent.
        longest = max(self.key_bits, self.prime_bits)
        calls = max(step["repeat"] for step in steps.values())
        require("max_key_bits", calls, (1 << bits_for(longest)) - 1, "calls in a row")
        word = WordFormat.of(
            entry=bits_for(self.program_words - 1),
            repeat=bits_for(longest),
            index=max(_SLOT_BITS, bits_for(self.key_bits - 1)),
            key_step=2,
            last=1,
            jumps=1,
            target=bits_for(self.steps - 1),
            **({"length": bits_for(self.program_words)} if lengths else {}),
        )
        packed = {
            old: word.pack(**{name: step.get(name, 0) for name in word.fields})
            for old, step in steps.items()
        }
        strategy = [packed[old] for old in fixed.words]
        return (
            JobMemory("program", instruction_bits, self.program_words, image.program),
            JobMemory("strategy", word.width, self.steps, strategy, word),
        )
