"""The top module's own signals: what the decode register holds, and what each port is wired to."""

from typing import NamedTuple

from isosim.machines.systolic.model.encoding import AdderOp, TesterOp
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.model.wiring import PRODUCT


class DecodedOp(NamedTuple):
    """A flag that is high while one field holds one code."""

    field: str
    code: AdderOp | TesterOp
    signal: str


class Decode(NamedTuple):
    """The instruction's fields, by what the decode register does with them."""

    addresses: dict[str, str | None]
    """Each is moved by the key's bit, and by the slot if it has a field that says so."""
    flags: list[str]
    """Each starts something, and so is cleared in a stall."""
    choices: list[str]
    """Each only matters beside a flag."""
    adder_ops: list[list[DecodedOp]]
    """For each adder unit. With all its flags low, it adds."""
    tester_ops: list[list[DecodedOp]]
    """For each adder unit, if the core has testers."""


def decode(machine: SystolicMachine) -> Decode:
    """From the names in the instruction's format."""
    fields = machine.instruction.fields

    def named(*prefixes: str) -> list[str]:
        return [name for name in fields if name.startswith(prefixes)]

    def indexed(address: str) -> str | None:
        name = f"indexed_{address.removeprefix('address_')}"
        return name if name in fields else None

    def ops(number: int, is_pair: bool) -> list[DecodedOp]:
        reductions = () if is_pair else (AdderOp.REDUCE_SUM, AdderOp.REDUCE_DIFFERENCE)
        return [
            DecodedOp(f"adder_{number}", op, f"{op.name.lower()}_{number}_q")
            for op in (AdderOp.SUBTRACT, *reductions)
        ]

    def tests(name: str) -> list[DecodedOp]:
        codes = TesterOp.IF_ZERO, TesterOp.IF_ODD
        return [DecodedOp(name, op, f"{name}_{op.name.lower()}_q") for op in codes]

    return Decode(
        addresses={name: indexed(name) for name in named("address_", "target_")},
        flags=named("read_", "write_", "invert"),
        choices=named("indexed_", "source_"),
        adder_ops=[ops(at, unit.is_pair) for at, unit in enumerate(machine.wiring.adder_units)],
        tester_ops=list(map(tests, named("test_"))),
    )


def operands(machine: SystolicMachine) -> list[tuple[str, str]]:
    """The left and the right operand on each bus."""
    return [(bus[0] if bus[1:] else f"{bus}_q", bus[-1]) for bus in machine.wiring.buses]


def file_ports(machine: SystolicMachine) -> dict[str, list[str]]:
    """For each vector of isosim_register_file, the expression of each of its ports."""
    wiring, ports = machine.wiring, "".join(machine.wiring.buses)
    write_ports = range(wiring.write_ports)
    reads = [f"read_{number}_q" for number, bus in enumerate(wiring.buses) for _ in bus]
    writes = [f"write_{port}_q" for port in write_ports]
    addresses = [f"address_{port}" for port in ports]
    targets = list(addresses) if wiring.is_shared else [f"target_{port}" for port in write_ports]
    values = [_written(machine, port) for port in write_ports]
    reads[0] += " || host_reads"
    writes[0] += " || host_writes"
    for shared_with_host in (addresses, targets):
        shared_with_host[0] = f"running_q ? {shared_with_host[0]} : host_address"
    values[0] = f"!running_q ? host_value : {values[0]}"
    return {
        "read_i": reads,
        "read_addresses_i": addresses,
        "values_o": list(ports),
        "write_i": writes,
        "write_addresses_i": targets,
        "values_i": values,
    }


def _written(machine: SystolicMachine, port: int) -> str:
    sources = machine.wiring.sources[port]
    *earlier, last = (f"sum_{name}" if isinstance(name, int) else name for name in sources)
    picks = (f"source_{port}_q == {code} ? {name} : " for code, name in enumerate(earlier))
    return "".join(picks) + last


def collects(machine: SystolicMachine) -> str:
    """High in a cycle that writes a product."""
    port = machine.wiring.product_port
    sources = machine.wiring.sources[port]
    choice = f" && source_{port}_q == {sources.index(PRODUCT)}" if sources[1:] else ""
    return f"write_{port}_q{choice}"
