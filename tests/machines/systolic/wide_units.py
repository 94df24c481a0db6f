"""Units that no key builds: one has three operands, one two results, and one four and two."""

from dataclasses import dataclass

from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.unit import Unit, UnitTiming, Verilog
from isosim.models.opcodes import A, B, C, D, Opcode

MULTIPLY_ADD = Opcode("multiply_add", (A * B + C,))
BUTTERFLY = Opcode("butterfly", (A + B, A - B))
COMPLEX_PRODUCT = Opcode("complex_product", (A * C - B * D, A * D + B * C))

_FORMULAS = {
    MULTIPLY_ADD: ["sum(product(a, b), c)"],
    BUTTERFLY: ["sum(a, b)", "difference(a, b)"],
    COMPLEX_PRODUCT: [
        "difference(product(a, c), product(b, d))",
        "sum(product(a, d), product(b, c))",
    ],
}


@dataclass(frozen=True)
class WideUnit(Unit):
    opcode: Opcode
    latency: int
    interval: int

    @property
    def name(self):
        return self.opcode.name

    @property
    def opcodes(self):
        return (self.opcode,)

    @property
    def results(self):
        return tuple(f"{self.name}_{letter}" for letter in "xy"[: len(self.opcode.results)])

    @property
    def timing(self):
        return UnitTiming.pipelined(self.latency, self.interval)

    def verilog(self, technology):
        return Verilog(f"{__package__}.wide_unit", (), {"formulas": _FORMULAS[self.opcode]})


def add_units(monkeypatch, *units):
    built_in = SystolicMachine.further_units
    monkeypatch.setattr(SystolicMachine, "further_units", lambda core: [*built_in(core), *units])
