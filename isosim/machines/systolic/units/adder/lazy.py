"""The adder of a core with guard bits. It never reduces, so an addition makes one pass."""

from dataclasses import dataclass

from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import Opcode
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div


@dataclass(frozen=True)
class LazyAdder(Unit):
    """Gives a + b, or a − b + kp for a power of two k, on each half of a word."""

    modulus: int
    arithmetic: Arithmetic
    adder_bits: int
    is_fast: bool
    has_tester: bool
    core_adders: int
    """All the core's adders. They are alike, and an operation takes the first that is free."""
    number: int = 0

    name = "adder"
    results = ("sum",)
    is_adder = True

    @property
    def opcodes(self) -> tuple[Opcode, ...]:  # type: ignore[override]
        """With the tests, if the workload has any."""
        tests = self.arithmetic.test_opcodes() if self.has_tester else ()
        return self.arithmetic.adder_opcodes() + tests

    @property
    def field(self) -> str:
        """Each adder has its own."""
        return f"adder_{self.number}"

    @property
    def stages(self) -> int:
        """The cycles of one addition."""
        return ceil_div(self.modulus.bit_length(), self.adder_bits)

    @property
    def timing(self) -> UnitTiming:
        """A sum is there for one cycle only."""
        return UnitTiming.pipelined(self.stages, interval=1)._replace(is_held=False)

    @property
    def capacities(self) -> dict[str, int]:
        """The core's adders."""
        return {self.name: self.core_adders}

    def verilog(self, technology: Technology) -> Verilog | None:
        """It has none yet."""
        return None
