"""The systolic core, as the shared compiler sees it."""

from isosim.compiler.target import Target
from isosim.machines.systolic.compiler.assembly import Assembler
from isosim.machines.systolic.compiler.lowering import lowering_for
from isosim.machines.systolic.model.machine import SystolicMachine


def target_of(machine: SystolicMachine) -> Target:
    """Its timing, its encoding and its register file."""
    return Target(
        datapath=machine.datapath,
        registers=machine.words,
        sequencer=machine.sequencer,
        encode=Assembler.of(machine),
        montgomery_bits=machine.montgomery_bits,
        lowering=lowering_for(machine.arithmetic),
        arithmetic=machine.arithmetic,
        tests=machine.tests,
        banks=machine.register_banks,
    )
