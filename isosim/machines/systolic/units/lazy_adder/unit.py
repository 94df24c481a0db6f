"""The adder of a core with guard bits. It never reduces, so an addition makes one pass."""

from dataclasses import dataclass

from isosim.machines.systolic.units.adder.unit import ADDER_NAMES, AdderUnit
from isosim.machines.systolic.units.parts.staged_sums import MODULES, StagedSums
from isosim.machines.systolic.units.unit import OPERANDS, STIRRED, UnitTiming, Verilog
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import Opcode, width
from isosim.models.technologies.energy import Duty
from isosim.models.technologies.inventory import Inventory, Parameter
from isosim.models.technologies.logic import Logic, Path
from isosim.models.technologies.technology import Technology

# A gate compares three bits, and a tree of further gates joins those.
_GATES_A_COMPARED_BIT = 4 / 9


@dataclass(frozen=True, kw_only=True)
class LazyAdder(AdderUnit):
    """Gives a + b, or a − b + kp for a power of two k, on each half of a word."""

    arithmetic: Arithmetic

    @property
    def opcodes(self) -> tuple[Opcode, ...]:  # type: ignore[override]
        """With the tests, if the workload has any."""
        tests = self.arithmetic.test_opcodes() if self.has_tester else ()
        return self.arithmetic.adder_opcodes() + tests

    @property
    def timing(self) -> UnitTiming:
        """A sum is there for one cycle only."""
        return UnitTiming.pipelined(self.stages, interval=1)._replace(is_held=False)

    @property
    def capacities(self) -> dict[str, int]:
        """The core's adders."""
        return {self.name: self.core_adders}

    @property
    def settling_cycles(self) -> int:
        """All stages share one clock gate, which is open until the sum has been cleared."""
        return self.stages

    def inventory(self, technology: Technology) -> Inventory:
        """A sum of three terms for each register of a word, and perhaps a comparison."""
        sums, parts = self._sums(technology), self.arithmetic.parts
        logic = parts * sums.of_three(are_terms_held=False)
        components = {ADDER_NAMES[self.number]: logic}
        # If there are several multiples kp, synthesis lets bits all over kp share their flip-flops.
        offset = Path(span=sums.bits * (self.arithmetic.guard_bits > 1))
        paths = {"adder": offset + sums.path(terms=3, flags=1)}
        if self.stages > 1:
            paths["adder's later stages"] = sums.chained_path()
        if self.has_tester:
            compared = Logic(selectors=sums.bits * _GATES_A_COMPARED_BIT)
            # With one stage, the verdict clears the result behind its register.
            components["testers"] = compared + Logic(
                selectors=(self.stages == 1) * parts * sums.bits
            )
        parameters = {
            "lazy_adder_bits": Parameter(0 if sums.is_fast else sums.chunk_bits, "adder_bits"),
            "fast_lazy_adder_bits": Parameter(sums.is_fast * sums.chunk_bits, "adder_style"),
            "adder_stages": Parameter(self.stages, "adder_bits"),
            "lazy_adders": Parameter(self.core_adders, "guard_bits"),
            "testers": Parameter(self.has_tester, "workload"),
        }
        duties = dict.fromkeys(components, Duty({OPERANDS: 1}, clocked={STIRRED: 1}))
        return Inventory(components, paths, parameters, duties=duties)

    def verilog(self, technology: Technology) -> Verilog:
        """One module, with or without tests."""
        modules = (*MODULES, "isosim_local_flag", "isosim_lazy_sum", "isosim_lazy_adder")
        return Verilog(__package__, modules, {"sums": self._sums(technology)})

    def _sums(self, technology: Technology) -> StagedSums:
        bits = width(self.arithmetic.register_bound, self.modulus)
        return StagedSums.of(bits, self.stages, self.is_fast, technology)
