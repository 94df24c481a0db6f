"""All that the shared compiler needs to know of a machine."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from isosim.compiler.bounds import InstructionSet
from isosim.compiler.lowering import Lowering
from isosim.compiler.placement import PlacedOperation
from isosim.errors import InputError
from isosim.models.arithmetic import BASIC_ARITHMETIC, Arithmetic
from isosim.models.sequencer import SequencerTiming
from isosim.models.timing import Datapath, check_count

Encoder: TypeAlias = Callable[[Sequence[PlacedOperation]], Iterable[int]]


@dataclass(frozen=True, kw_only=True)
class Target:
    """A machine with one register file, whose units have fixed latencies.

    It is a set of promises to the compiler. The machine's engine finds out whether they hold.
    """

    datapath: Datapath
    registers: int
    """The depth of the register file, in elements of GF(p) or in words of `arithmetic`."""
    sequencer: SequencerTiming
    """The controller's cycles between routines, which an isogeny strategy weighs too."""
    encode: Encoder
    """Turns one routine's operations into instruction words. Its results are cached."""
    montgomery_bits: int = 0
    """A register holds x as x·2^montgomery_bits mod p. With 0, nothing is converted."""
    lowering: type[Lowering] = Lowering
    banks: int = 1
    """Register r lies in bank r modulo this. With several, a bank takes one write in a cycle, and
    each of its copies one read. With one, any port can reach any register in any cycle."""
    arithmetic: Arithmetic = BASIC_ARITHMETIC
    """What a register holds. With guard bits, `lowering` must be a `LazyLowering`."""
    tests: bool = False
    """Whether its adder also does `Kind.IF_ZERO` and `Kind.IF_ODD`, on registers below 2p."""

    def __post_init__(self) -> None:
        parts = (
            ("datapath", isinstance(self.datapath, Datapath), "a Datapath"),
            ("sequencer", isinstance(self.sequencer, SequencerTiming), "a SequencerTiming"),
            ("encode", callable(self.encode), "a function"),
        )
        for name, is_right, expected in parts:
            if not is_right:
                found = getattr(self, name)
                raise InputError(f"machine: Target.{name} must be {expected}, not {found!r}")
        self.datapath.check()
        check_count("Target.registers", self.registers, least=1)
        check_count("Target.montgomery_bits", self.montgomery_bits, least=0)
        for name, cycles in self.sequencer._asdict().items():
            check_count(f"SequencerTiming.{name}", cycles, least=0)

    @property
    def instructions(self) -> InstructionSet:
        """What a routine's code depends on, which many timings share."""
        return InstructionSet(tuple(self.datapath.timings), self.arithmetic)
