"""The systolic core, as the shared compiler sees it."""

from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.compiler.lowering import FlexibleSystolicLowering, SystolicLowering
from isosim.machines.systolic.model.machine import SEQUENCER, SystolicMachine
from isosim.strategies.codegen.target import Target

_PORTS = ("port_a", "port_b", "factor_ports", "product_port")


def target_of(machine: SystolicMachine) -> Target:
    """`explain` gives all the ports of the register file as one bound."""
    return Target(
        datapath=machine.datapath._replace(labels=tuple((port, "RAM ports") for port in _PORTS)),
        registers=machine.registers,
        sequencer=SEQUENCER,
        encode=Assembler(machine),
        montgomery_bits=machine.montgomery_bits,
        lowering=SystolicLowering,
        flexible_lowering=FlexibleSystolicLowering,
    )
