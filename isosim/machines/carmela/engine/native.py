"""Carmela, as tables for the kernel."""

from isosim.machines.carmela.model.encoding import CONTROL, LANE, LANES, OPERANDS, Opcode
from isosim.machines.carmela.model.machine import REGISTERS, CarmelaMachine
from isosim.models.image import Image
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: CarmelaMachine, image: Image) -> NativeEngine:
    """The kernel's model `carmela`, with this machine's encoding and batch times."""
    operands = {name: (LANE.fields[name], LANE.fields[f"{name}_stride"]) for name in OPERANDS}
    tables = {
        "modulus": to_bytes(machine.modulus),
        "montgomery_bits": machine.montgomery_bits,
        "registers": REGISTERS,
        "scratch_base": image.scratch_base,
        "control": machine.control._asdict(),
        "batches": {code: (lanes, machine.cycles(Opcode(code))) for code, lanes in LANES.items()},
        "fields": {**CONTROL.fields, **LANE.fields, **operands},
        "codes": {opcode.name.lower(): opcode.value for opcode in Opcode},
    }
    return NativeEngine("carmela", tables, machine.sequencer, image)
