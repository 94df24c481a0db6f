"""The systolic core, as tables for the kernel."""

from isosim.caches import cached
from isosim.machines.systolic.model.encoding import RETURN
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.units.adder.unit import Adder
from isosim.models.image import Image
from isosim.models.opcodes import ADDITIONS, PRODUCTS, Exact, Opcode, Step
from isosim.models.sequencer import SLOT_REGISTERS
from isosim.models.words import Field
from isosim.simulator.native import NativeEngine, to_bytes


def native_engine(machine: SystolicMachine, image: Image) -> NativeEngine:
    """The kernel's model `systolic`, with this machine's encoding and latencies."""
    fields, wiring = machine.control_fields, machine.wiring
    adders = [unit for unit in wiring.units if isinstance(unit, Adder)]
    tables = {
        "modulus": to_bytes(machine.modulus),
        "reduction": machine.unit.reduction,
        "register_bound": machine.arithmetic.register_bound,
        "scratch_base": image.scratch_base,
        "file": _register_file(machine, image),
        "adders": [_adder(machine, adder) for adder in adders],
        "units": [_unit(machine, place) for place in range(len(adders), len(wiring.units))],
        "stall": fields["stall"],
        "return": (fields[RETURN.field], machine.codes[RETURN.field][RETURN.code]),
    }
    return NativeEngine("systolic", tables, machine.sequencer, image)


def _adder(machine: SystolicMachine, adder: Adder) -> dict[str, object]:
    codes = machine.codes[adder.field] | machine.codes[adder.test_field]
    names = "add", "subtract", "reduce_sum", "reduce_difference", "if_zero", "if_odd"
    return {
        "pass": machine.control_fields[adder.field],
        "test": machine.control_fields[adder.test_field],
        "codes": {name: codes.get(name) for name in names},
        "operands": machine.wiring.connections[adder.number].ways(adder.opcodes[0]),
        "stages": adder.stages,
        "is_pair": adder.is_pair,
    }


def _unit(machine: SystolicMachine, place: int) -> dict[str, object]:
    connection = machine.wiring.connections[place]
    unit = connection.unit
    return {
        "name": unit.name,
        "field": machine.control_fields[unit.field],
        "opcodes": [
            {
                **_formula(opcode, machine.arithmetic.register_bound),
                **unit.timing_of(opcode)._asdict(),
                "operands": connection.ways(opcode),
            }
            for opcode in unit.opcodes
        ],
        "first_start": machine.start_delay(place),
        "hold": machine.lane_hold(place),
        "lanes": unit.timing.lanes,
        "phases": unit.timing.phases,
    }


_CHECK = 0
"""The kernel's own kind of step, which only compares its left side with its limit."""


@cached(256)
def _formula(opcode: Opcode, register_bound: int) -> dict[str, object]:
    """The kernel keeps no wide product. So the first of a sum comes just before its `REDUCE`,
    which takes the factors of the second."""
    inputs = opcode.operands * opcode.parts
    narrower = opcode.used_inputs if opcode.accepts < register_bound else ()
    steps = [(_CHECK, place, place, 0, opcode.accepts) for place in narrower]
    places = dict(enumerate(range(inputs)))

    def append(step: Step) -> int:
        steps.append(step._replace(left=places[step.left], right=places[step.right]))
        return inputs + len(steps) - 1

    for place, step in enumerate(opcode.steps, start=inputs):
        if step.kind is Exact.REDUCE:
            append(opcode.steps[step.left - inputs])
            places[place] = append(opcode.steps[step.right - inputs]._replace(kind=Exact.REDUCE))
        elif step.kind is not Exact.WIDE_PRODUCT:
            places[place] = append(step)
    return {
        "steps": steps,
        "results": [places[opcode.places[result]] for result in opcode.results],
        "products": opcode.count(*PRODUCTS),
        "additions": opcode.count(*ADDITIONS),
    }


def _register_file(machine: SystolicMachine, image: Image) -> dict[str, object]:
    fields, wiring = machine.control_fields, machine.wiring

    def port(enable: str, address: str, indexed: str) -> dict[str, Field]:
        indexed_field = fields.get(indexed, Field(0, 0))
        return {"enable": fields[enable], "address": fields[address], "indexed": indexed_field}

    return {
        "words": machine.words,
        "parts": machine.arithmetic.parts,
        "swapped_words": image.swapped_registers,
        "slot_words": SLOT_REGISTERS // machine.arithmetic.parts,
        "read_latency": machine.read_latency,
        "longest_wait": max(wiring.waits),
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
                "sources": sources,
            }
            for number, sources in enumerate(wiring.sources)
        ],
    }
