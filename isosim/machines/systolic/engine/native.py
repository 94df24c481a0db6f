"""The systolic core, as tables for the kernel."""

from isosim.machines.systolic.model.encoding import SLOT_REGISTERS, AdderOp, MultiplierOp
from isosim.machines.systolic.model.machine import READ_CYCLES, SEQUENCER, SystolicMachine
from isosim.models.image import Image
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: SystolicMachine, image: Image) -> NativeEngine:
    """The kernel's model `systolic`, with this machine's encoding and latencies."""
    tables = {
        "modulus": to_bytes(machine.modulus),
        "montgomery_bits": machine.montgomery_bits,
        "registers": machine.registers,
        "scratch_base": image.scratch_base,
        "swapped_registers": image.swapped_registers,
        "slot_registers": SLOT_REGISTERS,
        "read_cycles": READ_CYCLES,
        "adder_stages": machine.adder_stages,
        "adders": machine.adders,
        "multiplier": machine.unit.timing._asdict() | {"hold": machine.lane_hold},
        "invert_latency": machine.inverter.latency if machine.inverter else 0,
        "fields": machine.control_fields,
        "codes": {op.name.lower(): op.value for op in (*AdderOp, *MultiplierOp)},
    }
    return NativeEngine("systolic", tables, SEQUENCER, image)
