"""The systolic core, as tables for the kernel."""

from isosim.machines.systolic.model.encoding import AdderOp, MultiplierOp, TesterOp
from isosim.machines.systolic.model.machine import SEQUENCER, SystolicMachine
from isosim.models.image import Image
from isosim.models.sequencer import SLOT_REGISTERS
from isosim.models.words import Field
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: SystolicMachine, image: Image) -> NativeEngine:
    """The kernel's model `systolic`, with this machine's encoding and latencies."""
    fields, wiring = machine.control_fields, machine.wiring
    multiplier = {
        "bus": wiring.multiplier_bus,
        "first_start": machine.factor_delay,
        "hold": machine.lane_hold,
    }
    tables = {
        "modulus": to_bytes(machine.modulus),
        "montgomery_bits": machine.montgomery_bits,
        "scratch_base": image.scratch_base,
        "file": _register_file(machine, image),
        "adder_stages": machine.adder_stages,
        "adders": [
            unit._asdict() | {"op": fields[f"adder_{number}"], "test": fields[f"test_{number}"]}
            for number, unit in enumerate(wiring.adder_units)
        ],
        "multiplier": machine.unit.timing._asdict() | multiplier,
        "invert_latency": machine.inverter.latency if machine.inverter else 0,
        "fields": fields,
        "codes": {op.name.lower(): op.value for op in (*AdderOp, *TesterOp, *MultiplierOp)},
    }
    return NativeEngine("systolic", tables, SEQUENCER, image)


def _register_file(machine: SystolicMachine, image: Image) -> dict[str, object]:
    fields, wiring = machine.control_fields, machine.wiring

    def port(enable: str, address: str, indexed: str) -> dict[str, Field]:
        indexed_field = fields.get(indexed, Field(0, 0))
        return {"enable": fields[enable], "address": fields[address], "indexed": indexed_field}

    return {
        "registers": machine.registers,
        "swapped_registers": image.swapped_registers,
        "slot_registers": SLOT_REGISTERS,
        "read_latency": machine.read_latency,
        "forwarding": machine.forwarding,
        "is_shared": wiring.is_shared,
        "banks": machine.register_banks,
        "read_ports": [
            port(f"read_{bus}", f"address_{name}", f"indexed_{name}")
            for bus, names in enumerate(wiring.buses)
            for name in names
        ],
        "write_ports": [
            {
                "port": port(f"write_{number}", f"target_{number}", f"indexed_target_{number}"),
                "source": fields[f"source_{number}"],
                "sums": sum(isinstance(source, int) for source in sources),
                "sources": len(sources),
            }
            for number, sources in enumerate(wiring.sources)
        ],
    }
