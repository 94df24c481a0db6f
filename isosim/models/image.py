"""A compiled program, as the hardware holds it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

from isosim.models.sequencer import Step
from isosim.models.words import WordFormat


@dataclass(frozen=True)
class Port:
    """How the host starts one task."""

    first_step: int
    key_bits: int
    digit_bits: int
    inputs: Mapping[str, tuple[int, ...]]
    """Each variable's registers: the real part, then the imaginary part if it has one."""
    outputs: Mapping[str, tuple[int, ...]]
    scalars: Mapping[str, int] = field(default_factory=dict)
    """If the key holds several scalars: the bits of each, from the key's lowest bit up."""
    most_jumps: int = 0
    """How many steps that may jump one run can meet, if every loop goes to its bound."""
    modulus: int | None = None
    """What the task computes modulo, if it names a prime in place of the program's."""

    @property
    def input_registers(self) -> list[int]:
        """Those of all its inputs, in order."""
        return list(chain(*self.inputs.values()))

    @property
    def output_registers(self) -> list[int]:
        """Those of all its outputs, in order."""
        return list(chain(*self.outputs.values()))


@dataclass(frozen=True)
class Image:
    """Two ROMs, the constants, and the host's way in. It holds no predicted cycles."""

    program: tuple[int, ...]
    """The program ROM, in the machine's own encoding."""
    strategy: tuple[int, ...]
    """The strategy ROM, in `step_format`."""
    step_format: WordFormat
    constants: Mapping[int, int]
    """The registers that hold a value at power-up."""
    tasks: Mapping[str, Port]
    swapped_registers: int
    """Below this address, an address is XORed with the call's digit of the key. A bit of 1 then
    exchanges each even register with the next, and a longer digit picks from a table."""
    scratch_base: int
    """From this address up, a value does not outlive its routine."""
    routines: Mapping[str, int]
    """Each routine's entry, for listings and reports."""
    register_names: tuple[str, ...]
    """What the registers below `scratch_base` hold, for listings."""
    registers_used: int | None = None
    """The depth of the smallest register file that runs it."""
    flag_register: int | None = None
    """What jumps go by, if there are any. It holds exactly 0, or exactly the machine's 1."""
    settled_keys: Mapping[str, int] = field(default_factory=dict)
    """The values that the compiler gave to keys of the machine, where it did better with less."""
    parts: int = 1
    """The registers of a word. Word w starts at register `parts`·w. Instructions name words, and so
    do `swapped_registers` and `register_names`. The host and all other fields name registers."""
    is_packed: bool = False
    """Whether hardware that can is to hold both ROMs in fewer bits, and restore them by logic."""

    @property
    def digit_bits(self) -> int | None:
        """Those of a digit of the key. None if its tasks differ, as one sequencer's cannot."""
        widths = {port.digit_bits for port in self.tasks.values() if port.key_bits}
        return None if len(widths) > 1 else max(widths, default=1)

    def step(self, address: int) -> Step:
        """The decoded word at this address of the strategy ROM."""
        return Step(**self.step_format.unpack(self.strategy[address]))

    def steps(self, port: Port) -> Iterator[Step]:
        """The words of the strategy ROM that make up this task."""
        for address in range(port.first_step, len(self.strategy)):
            yield (step := self.step(address))
            if step.last:
                return
