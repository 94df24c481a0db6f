"""An adder unit. A modular addition makes two passes: for the sum, and for its reduction."""

from dataclasses import dataclass
from functools import partial

from isosim.machines.systolic.units.parts.sums import adder_stages, chunk_path, stages
from isosim.machines.systolic.units.parts.tiling import CARRY_SELECT_BITS, block_bits
from isosim.machines.systolic.units.unit import OPERANDS, STARTS, Command, Unit, UnitTiming, Verilog
from isosim.models.opcodes import ADD, ON_ADDER, SUBTRACT, TESTS, Opcode
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.technology import Technology
from isosim.models.words import ceil_div

ADDER_NAMES = ("adder", "second adder", "third adder", "fourth adder")

REDUCTIONS = {ADD.name: "reduce_sum", SUBTRACT.name: "reduce_difference"}
"""The code of the second pass that follows each first one."""

# As in isosim_tester.
_COMPARED_GROUP_BITS = 16
_COMPARED_BITS_A_GATE = 3


@dataclass(frozen=True)
class AdderUnit(Unit):
    """What a modular adder and a lazy one have in common."""

    modulus: int
    adder_bits: int
    is_fast: bool
    has_tester: bool
    core_adders: int
    """Those of all the core's adder units. An operation takes the first unit that is free."""
    number: int = 0

    name = "adder"
    results = ("sum",)
    is_adder = True

    @property
    def field(self) -> str:
        """The one that starts a pass. Each unit has its own."""
        return f"adder_{self.number}"

    @property
    def stages(self) -> int:
        """The cycles of one pass."""
        return adder_stages(self.modulus, self.adder_bits)


class Adder(AdderUnit):
    """One adder that makes both passes, or a pair in which the second follows the first.

    Only a core's last unit may be no pair.
    """

    @property
    def opcodes(self) -> tuple[Opcode, ...]:  # type: ignore[override]
        """A test is an addition of its right operand and 0, whose result the tester may clear."""
        return ON_ADDER if self.has_tester else (ADD, SUBTRACT)

    @property
    def is_pair(self) -> bool:
        """Whether a second adder makes the reduction unasked, so that a sum starts in any cycle."""
        return 2 * self.number + 1 < self.core_adders

    @property
    def chunk_bits(self) -> int:
        """The bits added in one stage. Sums below 4p have two bits more than p."""
        return ceil_div(self.modulus.bit_length() + 2, self.stages)

    @property
    def chain_bits(self) -> int:
        """The longest carry chain. The `fast` style selects between the sums of short blocks."""
        return min(self.chunk_bits, CARRY_SELECT_BITS) if self.is_fast else self.chunk_bits

    @property
    def timing(self) -> UnitTiming:
        """A sum is there for one cycle only."""
        return UnitTiming.pipelined(latency=2 * self.stages, interval=1)

    @property
    def test_field(self) -> str:
        """The field that turns an addition into a test. It has no bits without a tester."""
        return f"test_{self.number}"

    @property
    def fields(self) -> dict[str, tuple[str, ...]]:
        """Only a lone adder is told when to reduce."""
        passes = *REDUCTIONS, *(() if self.is_pair else REDUCTIONS.values())
        tests = tuple(test.name for test in TESTS if self.has_tester)
        return {self.field: passes, self.test_field: tests}

    def commands(self, opcode: Opcode) -> tuple[Command, ...]:
        """The first pass, perhaps as a test, and the second unless it follows unasked."""
        first = (ADD if opcode in TESTS else opcode).name
        commands = [Command(self.field, first)]
        if opcode in TESTS:
            commands.append(Command(self.test_field, opcode.name))
        if not self.is_pair:
            commands.append(Command(self.field, REDUCTIONS[first], self.stages))
        return tuple(commands)

    def holds(self, opcode: Opcode) -> tuple[tuple[str, int], ...]:
        """The same for all the core's adder units, as an operation takes the first that is free."""
        a_unit = (("adder_units", 0),) if self.core_adders > 1 else ()
        # The lone adder cannot start a sum while it reduces another.
        both_passes = (("adder", 0), ("adder", self.stages)) if self.core_adders % 2 else ()
        return a_unit + both_passes

    @property
    def capacities(self) -> dict[str, int]:
        """The core's adders, and the units that they make."""
        return {"adder": self.core_adders, "adder_units": ceil_div(self.core_adders, 2)}

    def inventory(self, technology: Technology) -> Inventory:
        """The stages, the selections around them, and perhaps a tester."""
        chunk, block = self.chunk_bits, block_bits(technology, self.chain_bits, self.chunk_bits)
        adder = partial(stages, self.stages, chunk, block)
        selection = Logic(selectors=self.stages * chunk)
        if self.is_pair:  # The first negates an operand. The second adds ±2p, and selects a result.
            first, second = adder(keeps_left=False), adder(keeps_left=True, waiting_operands=1)
            adders = [first + selection, second + selection]
        else:  # It selects each operand, and then the result.
            adders = [adder(keeps_left=True) + 3 * selection]
        components = dict(zip(ADDER_NAMES[2 * self.number :], adders, strict=False))
        if self.has_tester:
            components["testers"] = self._tester()
        is_fast = block < chunk
        # Two flags select and negate every bit of the first chunk's operands.
        flags = Path(fanout=2 * chunk) if is_fast else Path(chain_fanout=2 * chunk)
        path = Path(operands=1, gates=2 + self.has_tester) + flags + chunk_path(chunk, block)
        parameters = {
            "adder_block_bits": Parameter(0 if is_fast else chunk, "adder_bits"),
            "fast_adder_bits": Parameter(chunk if is_fast else 0, "adder_style"),
            "adder_stages": Parameter(self.stages, "adder_bits"),
            "adders": Parameter(self.core_adders if self.core_adders > 1 else 0, "adders"),
            "testers": Parameter(self.has_tester, "workload"),
        }
        # A lone adder's second pass changes its inputs too.
        duty = Duty({OPERANDS: 1, STARTS: 0 if self.is_pair else 1 / 2}, clocked={STARTS: 1})
        duties = dict.fromkeys(components, duty)
        return Inventory(components, {"adder": path}, parameters, duties=duties)

    def _tester(self) -> Logic:
        """Two comparisons with a constant, and a gate on each bit of the operand and the result."""
        bits = self.modulus.bit_length() + 1
        gates = 2 * bits + 2 * ceil_div(bits, _COMPARED_BITS_A_GATE)
        # Each comparison holds a bit for each group, and the verdict travels beside both passes.
        registers = 2 * ceil_div(bits, _COMPARED_GROUP_BITS) + 2 * self.stages + 2
        return Logic(registers=registers, selectors=gates)

    def verilog(self, technology: Technology) -> Verilog:
        """The adder or the pair, inside its tester if it has one."""
        top = "isosim_adder_pair" if self.is_pair else "isosim_adder"
        modules = "isosim_chunk_adder", "isosim_adder_stages", "isosim_sum", top
        return Verilog(
            __package__,
            (*modules, "isosim_tester") if self.has_tester else modules,
            {"block_bits": block_bits(technology, self.chain_bits, self.chunk_bits)},
        )
