"""The instruction word, which drives one cycle. It has a field for each port and each unit.

With one adder on two shared ports, it is that of Koziel et al. 2018, section 4.1.

| Field | Says |
|---|---|
| `read_N` | Bus N reads the registers in `address_P`, for each of its ports P |
| `indexed_P` | That address moves with the call's slot of the queue |
| `write_N` | Write port N stores its source in the register `target_N` |
| `indexed_target_N` | As `indexed_P` |
| `source_N` | Which of the port's `Wiring.sources` that is |
| `adder_N`, `multiplier`, `invert` | What a unit starts, on the operands that arrive on its bus |
| `test_N` | The addition that adder unit N starts is a test. Only a workload with tests has it. |
| `stall` | All the other bits together count idle cycles |
"""

from collections.abc import Mapping
from enum import IntEnum

from isosim.machines.systolic.model.wiring import Wiring
from isosim.models.words import Field, WordFormat, bits_for

MIN_ADDRESS_BITS = 8
MAX_WORD_BITS = 128


class AdderOp(IntEnum):
    """The values of the fields `adder_N`."""

    NONE = 0
    ADD = 1
    SUBTRACT = 2
    REDUCE_SUM = 3
    """Only on a lone adder. The second of a pair reduces each result unasked."""
    REDUCE_DIFFERENCE = 4


REDUCTIONS: dict[int, AdderOp] = {
    AdderOp.ADD: AdderOp.REDUCE_SUM,
    AdderOp.SUBTRACT: AdderOp.REDUCE_DIFFERENCE,
}
"""The second pass of each operation."""


class TesterOp(IntEnum):
    """The values of the fields `test_N`. A test gives its right operand, or 0 if the left fails."""

    NONE = 0
    IF_ZERO = 1
    IF_ODD = 2


class MultiplierOp(IntEnum):
    """The values of the field `multiplier`."""

    NONE = 0
    START = 1
    RESET = 2
    """Empties the FIFO, restarts the even/odd phase, and ends the routine."""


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

    first_bus, *further_buses = wiring.buses
    signals = addresses(first_bus)
    signals |= {f"write_{port}": 1 for port in range(wiring.write_ports)}
    signals["read_0"] = 1
    for number, unit in enumerate(wiring.adder_units):
        last_op = AdderOp.SUBTRACT if unit.is_pair else AdderOp.REDUCE_DIFFERENCE
        signals[f"adder_{number}"] = bits_for(last_op)
    signals |= {"multiplier": bits_for(MultiplierOp.RESET), "indexed_a": 1}
    for number, bus in enumerate(further_buses, start=1):
        signals |= {f"read_{number}": 1, **addresses(bus), f"indexed_{bus[0]}": 1}
    for port in range(wiring.write_ports):
        signals[f"target_{port}"] = address_bits
        # Only a sum can go to a slot of the queue.
        signals[f"indexed_target_{port}"] = int(port < len(wiring.adder_units))
    signals["invert"] = int(wiring.inverts)
    for port, sources in enumerate(wiring.sources):
        signals[f"source_{port}"] = (len(sources) - 1).bit_length()
    for number in range(len(wiring.adder_units)):
        signals[f"test_{number}"] = bits_for(TesterOp.IF_ODD) if wiring.tests else 0
    return signals | {"stall": 1}


def instruction_format(wiring: Wiring, registers: int) -> WordFormat:
    """The signals that have bits of their own."""
    signals = _signals(wiring, max(MIN_ADDRESS_BITS, bits_for(registers - 1)))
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


def controls(fields: Mapping[str, Field], word: int) -> dict[str, int]:
    """Each signal's value in one instruction word."""
    return {name: (word >> at) % (1 << width) for name, (at, width) in fields.items()}
