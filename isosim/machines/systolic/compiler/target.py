"""The systolic core, as the shared compiler sees it."""

from isosim.compiler.target import Target
from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.compiler.lowering import FlexibleSystolicLowering, SystolicLowering
from isosim.machines.systolic.model.machine import SEQUENCER, SystolicMachine
from isosim.models.timing import Banks


def target_of(machine: SystolicMachine) -> Target:
    """Its timing, its encoding and its register file."""
    return Target(
        datapath=machine.datapath,
        registers=machine.registers,
        sequencer=SEQUENCER,
        encode=Assembler.of(machine),
        montgomery_bits=machine.montgomery_bits,
        lowering=SystolicLowering,
        flexible_lowering=FlexibleSystolicLowering,
        tests=machine.tests,
        banks=_banks(machine) if machine.register_banks > 1 else None,
    )


def _banks(machine: SystolicMachine) -> Banks:
    """Each bus's first port reads one copy of the banks, and its second port the other."""

    def ways(bus: int) -> tuple[tuple[int, int], tuple[int, int]]:
        return (0, 0), ((0, 1) if machine.wiring.read_span(bus) else (1, 0))

    return Banks(machine.register_banks, ways(0), ways(machine.wiring.multiplier_bus))
