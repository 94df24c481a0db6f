"""What the estimate of energy adds to the time of a sweep's points in standard cells."""

import json
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import product
from unittest.mock import patch

from benchmarks.measuring import report
from isosim.caches import clear_caches
from isosim.design.point import resolve
from isosim.experiments.config.loading import Settings
from isosim.experiments.sweeps.points import simulate

FOLDING = {"multiplier": "folding", "guard_bits": 6, "scheduler": "list", "registers": "auto"}
INTERVALS = {"multiplier_interval": [2, 4, 8], "multiplier_depth": [1, 2], "adders": [1, 2]}
SWEEPS: dict[str, tuple[Mapping[str, object], Mapping[str, Sequence[object]]]] = {
    "SIDH p434": (
        {"prime": "p434", "scheduler": "list"},
        {"multipliers": [2, 4, 8], "radix_bits": [16, 24], "strategy_ratio": [1, 1.5, 2]},
    ),
    "SQIsign": ({"workload": "sqisign", **FOLDING}, {"multiplier_interval": [2, 4, 8]}),
    "X25519": ({"workload": "x25519", **FOLDING}, INTERVALS),
    "SIKE p434 on Carmela": (
        {"machine": "carmela", "prime": "p434"},
        {"mac_bits": [64, 128, 256], "issue_cycles": [1, 2]},
    ),
}
ROUNDS = 3
WITHOUT_ENERGY = (
    "isosim.models.technologies.inventory._energies",
    "isosim.machines.systolic.model.structure.meanings",
)
"""With these two functions giving nothing, no duty is priced and no event is counted."""


def sweep_seconds(name: str, has_energy: bool) -> float:
    """The CPU time of its points, from empty caches, without the store and the figures."""
    design, swept = SWEEPS[name]
    clear_caches()
    with ExitStack() as patches:
        for function in () if has_energy else WITHOUT_ENERGY:
            patches.enter_context(patch(function, lambda *_: {}))
        start = time.process_time()
        for values in product(*swept.values()):
            keys = {**design, **dict(zip(swept, values, strict=True)), "device": "sg13g2"}
            point = json.loads(simulate(resolve(keys), "", Settings(samples=1)).json)
            assert (point["status"], "energy_uj" in point) == ("ok", has_energy), point
        return time.process_time() - start


def main() -> None:
    """Prints each sweep's time with energy, as a multiple of that without."""
    for name in SWEEPS:
        rounds = [(sweep_seconds(name, True), sweep_seconds(name, False)) for _ in range(ROUNDS)]
        with_energy, without = map(min, zip(*rounds, strict=True))
        report(f"{name}, as long as without energy", with_energy / without, "times", most=1.2)
