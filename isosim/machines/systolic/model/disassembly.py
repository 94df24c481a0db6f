"""The words of the systolic core as text."""

from collections.abc import Iterator, Sequence

from isosim.machines.systolic.model.encoding import RETURN, controls
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image
from isosim.models.listing import address_name


def disassemble(machine: SystolicMachine, image: Image, words: Sequence[int]) -> Iterator[str]:
    """A line for each word of one routine, with the cycle in which it acts."""
    stall, cycle = machine.instruction.pack(stall=1), 0
    for word in words:
        idle = word - stall if word & stall else int(word == 0)
        text = f"wait {idle}" if idle else "; ".join(_actions(machine, image, word))
        yield f"cycle {cycle:<7} {text}"
        cycle += idle or 1


def _actions(machine: SystolicMachine, image: Image, word: int) -> Iterator[str]:
    fields, wiring = controls(machine.control_fields, word), machine.wiring

    def register(address: str, indexed: str) -> str:
        return address_name(image, fields[address]) + "[slot]" * fields.get(indexed, 0)

    def numbered(text: str, unit: int) -> str:
        return f"{text} {unit + 1}" if unit else text

    for bus, ports in enumerate(wiring.buses):
        if fields[f"read_{bus}"]:
            registers = (register(f"address_{port}", f"indexed_{port}") for port in ports)
            has_adder = bus < len(wiring.adder_units)
            yield f"{numbered('read', bus) if has_adder else 'read factors'} {', '.join(registers)}"
    returns = fields[RETURN.field] == machine.codes[RETURN.field][RETURN.code]
    for unit in wiring.units:
        # A unit's further field refines its first, as a test does an addition.
        said = [codes[fields[name] - 1] for name, codes in unit.fields.items() if fields[name]]
        if said and said[-1] != RETURN.code:
            yield numbered(said[-1].replace("_", " "), unit.number)
    for port, sources in enumerate(wiring.sources):
        if fields[f"write_{port}"]:
            place, result = sources[fields[f"source_{port}"]]
            value = numbered(wiring.units[place].results[result], wiring.units[place].number)
            yield f"{register(f'target_{port}', f'indexed_target_{port}')} = {value}"
    if returns:
        yield RETURN.code
