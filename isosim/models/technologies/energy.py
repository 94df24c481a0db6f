"""When each component works, and the terms that a fit turns into the energy of its primitives.

An event is something that a run is counted in, such as a cycle, a read or the start of a product.
A machine names its own, and its `Build.events` counts them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from isosim.models.technologies.logic import Logic
from isosim.models.technologies.memories import Price
from isosim.models.technologies.rom_gates import RomSize
from isosim.models.technologies.structure import COUNTED, Stored, Terms
from isosim.models.technologies.technology import Technology

Events: TypeAlias = Mapping[str, float]
"""How often each event happens, or the weight of each in a sum of them."""

CYCLES, NANOSECONDS, CALLS, HASHING = "cycles", "nanoseconds", "calls", "hashing"
"""The events that every machine has. The last are the cycles of Keccak's permutations."""
WORDS = "words"
"""The words that are fetched from the program ROM."""
EVERY_CYCLE: Events = {CYCLES: 1}

ENERGY = "energy_uj"
PJ_A_UJ = 1e6
LEAKAGE = "leakage"
PARTS = {
    ("clock_pins_uj", "clock_net_uj", "clock_gates_uj"): ("clock_edges", "clock_gates"),
    ("flip_flops_uj",): ("flips", "data_pins"),
    ("combinational_uj",): ("gates", "full_adders"),
    ("rom_uj",): ("rom_selectors", "rom_steps", "rom_registers"),
    ("leakage_uj",): (LEAKAGE,),
}
"""The parts of a measurement, and the terms that are fitted to their sum."""
MEASURED_PARTS = (*(part for parts in PARTS for part in parts), "ram_uj")
"""The RAM's has no term, as its macros' own figures price it."""


class Duty(NamedTuple):
    """The cycles in which a component works, each as a sum of events."""

    switches: Events
    """Those in which new values pass its gates, and its registers that have no enable."""
    loads: Events | None = None
    """Those in which the average register with an enable takes a value. None is `switches`."""
    clocked: Events | None = None
    """With `clock_gating`, those in which the other registers are clocked. None is `switches`."""

    def meaning(self, meanings: Mapping[str, Events]) -> "Duty":
        """The same duty, where each of some events stands for a sum of others."""

        def replaced(events: Events) -> Events:
            sums = ((weight, meanings.get(name, {name: 1})) for name, weight in events.items())
            return weighted_sum(*sums)

        loads, clocked = (None if events is None else replaced(events) for events in self[1:])
        return Duty(replaced(self.switches), loads, clocked)


IDLE = Duty({})
"""That of a component which only works between tasks."""


def weighted_sum(*sums: tuple[float, Terms]) -> dict[str, float]:
    """Of several sums, each with its weight."""
    total: dict[str, float] = defaultdict(float)
    for weight, terms in sums:
        for name, amount in terms.items():
            total[name] += weight * amount
    return total


def terms_by_event(parts: Iterable[tuple[Logic, Duty]], technology: Technology) -> dict[str, Terms]:
    """What one of each event costs in a component, which consists of these parts."""
    by_event: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for logic, duty in parts:
        for term, amount, events in _costs(logic, duty, technology):
            for event, weight in events.items():
                by_event[event][term] += weight * amount
    return dict(by_event)


def _costs(logic: Logic, duty: Duty, technology: Technology) -> list[tuple[str, float, Events]]:
    """Each term, its amount, and the cycles in which that is paid."""
    area = technology.logic_terms(logic)
    held, plain = logic.enables, area["registers"] - logic.enables
    loads = duty.switches if duty.loads is None else duty.loads
    clocked = duty.switches if duty.clocked is None else duty.clocked
    is_gated = technology.gates_clocks
    return [
        ("clock_edges", plain, clocked if is_gated else EVERY_CYCLE),
        ("clock_edges", held, loads if is_gated else EVERY_CYCLE),
        # Each part has a few gates and flags, which never rest.
        ("clock_gates", 1, EVERY_CYCLE if is_gated and held + plain else {}),
        ("flips", plain, duty.switches),
        ("flips", held, loads),
        # Behind a gate and no selector, a register's input sees the values that it does not take.
        ("data_pins", held, duty.switches if is_gated else {}),
        ("gates", area["gates"], duty.switches),
        ("full_adders", area["full_adders"], duty.switches),
    ]


def with_memory(
    energy: Mapping[str, Terms] | None, memory: Stored, price: Price | RomSize, is_gated: bool
) -> Mapping[str, Terms] | None:
    """A component's terms with those of its memory, which is of macros or a ROM of gates."""
    if energy is None:
        return None
    costs: list[tuple[Events, str, float | None]]
    if isinstance(price, RomSize):
        # A call jumps to another part of a program, which disturbs every selector.
        jumps = {CALLS: 1} if WORDS in memory.reads else {}
        costs = [
            (memory.reads, "rom_steps" if is_gated else "rom_selectors", price.disturbed),
            (jumps, "rom_selectors", price.selectors - price.disturbed),
            (memory.reads if is_gated else EVERY_CYCLE, "rom_registers", price.registers),
        ]
    else:
        # Half of a new word's bits differ. A nanowatt for a nanosecond is a millionth of a pJ.
        new_bits = weighted_sum((memory.shape.bits / 2, memory.writes))
        costs = [
            (memory.reads, COUNTED, price.read_pj),
            (memory.writes, COUNTED, price.write_pj),
            (new_bits, COUNTED, price.data_toggle_pj or 0),
            ({NANOSECONDS: memory.copies * 1e-6}, COUNTED, price.leakage_nw),
        ]
    total = dict(energy)
    for events, term, amount in costs:
        for event, weight in events.items():
            if amount is None:
                return None
            total[event] = weighted_sum((1, total.get(event, {})), (weight, {term: amount}))
    return total


def cost(prices: Events, events: Events) -> float:
    """Of so many events, at a price for each."""
    return sum(price * events.get(event, 0) for event, price in prices.items())
