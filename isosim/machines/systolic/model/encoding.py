"""The instruction word, which drives one cycle. It has a field for each port and each unit.

With one adder on two shared ports, it is that of Koziel et al. 2018, section 4.1.

| Field | Says |
|---|---|
| `read_N` | Bus N reads the registers in `address_P`, for each of its ports P |
| `indexed_P` | That address moves with the call's slot of the queue |
| `write_N` | Write port N stores its source in the register `target_N` |
| `indexed_target_N` | As `indexed_P` |
| `source_N` | Which of the port's `Wiring.sources` that is |
| Each of `Unit.fields` | What that unit starts, on the operands that arrive on its bus |
| `stall` | All the other bits together count idle cycles |
"""

from collections.abc import Mapping

from isosim.machines.systolic.model.wiring import Wiring
from isosim.machines.systolic.units.unit import Command, Unit
from isosim.models.words import Field, WordFormat, bits_for

MIN_ADDRESS_BITS = 8
MAX_WORD_BITS = 128

RETURN = Command("multiplier", "return")
"""Ends a routine. As in the paper it is a code of the multiplier, whose turns then start again."""

_ON_SHARED_PORTS = {
    "target_0": "address_a",
    "indexed_target_0": "indexed_a",
    "target_1": "address_b",
}
"""No cycle both reads and writes there, so a write borrows the fields of a read."""


def _signals(wiring: Wiring, address_bits: int) -> dict[str, int]:
    """Each signal's width, from bit 0 up. Exports hold such words, so the order must stay."""

    def addresses(bus: str) -> dict[str, int]:
        return {f"address_{port}": address_bits for port in bus}

    def fields(units: tuple[Unit, ...], which: slice) -> dict[str, int]:
        chosen = (field for unit in units for field in list(unit.fields.items())[which])
        return {name: len(codes).bit_length() for name, codes in chosen}

    adder_units, (first_bus, *further_buses) = len(wiring.adder_units), wiring.buses
    papers_units, further_units = wiring.units[: adder_units + 1], wiring.units[adder_units + 1 :]
    signals = addresses(first_bus)
    signals |= {f"write_{port}": 1 for port in range(wiring.write_ports)}
    signals |= {"read_0": 1, **fields(papers_units, slice(1)), "indexed_a": 1}
    for number, bus in enumerate(further_buses, start=1):
        signals |= {f"read_{number}": 1, **addresses(bus), f"indexed_{bus[0]}": 1}
    for port in range(wiring.write_ports):
        signals[f"target_{port}"] = address_bits
        # Only a sum can go to a slot of the queue.
        signals[f"indexed_target_{port}"] = int(port < adder_units)
    signals |= fields(further_units, slice(1))
    for port, sources in enumerate(wiring.sources):
        signals[f"source_{port}"] = (len(sources) - 1).bit_length()
    return signals | fields(wiring.units, slice(1, None)) | {"stall": 1}


def instruction_format(wiring: Wiring, words: int, least_address_bits: int) -> WordFormat:
    """The signals that have bits of their own, for a register file of so many words."""
    signals = _signals(wiring, max(least_address_bits, bits_for(words - 1)))
    borrowed = _ON_SHARED_PORTS if wiring.is_shared else {}
    return WordFormat.of(
        **{name: bits for name, bits in signals.items() if bits and name not in borrowed}
    )


def control_fields(wiring: Wiring, instruction: WordFormat) -> dict[str, Field]:
    """Where every signal is in the word. One that has only one value has no bits."""
    borrowed = _ON_SHARED_PORTS if wiring.is_shared else {}
    return {
        name: instruction.fields.get(borrowed.get(name, name), Field(0, 0))
        for name in _signals(wiring, MIN_ADDRESS_BITS)
    }


def codes(wiring: Wiring) -> dict[str, dict[str, int]]:
    """For each field of a unit, the number of each of its codes."""
    return {
        field: {code: number for number, code in enumerate(own, start=1)}
        for unit in wiring.units
        for field, own in unit.fields.items()
    }


def controls(fields: Mapping[str, Field], word: int) -> dict[str, int]:
    """Each signal's value in one instruction word."""
    return {name: (word >> at) % (1 << width) for name, (at, width) in fields.items()}
