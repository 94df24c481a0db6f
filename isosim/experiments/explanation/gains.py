"""What the preset `optimized` gains, technique by technique."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from isosim.design.point import resolve
from isosim.errors import InfeasibleError
from isosim.experiments.config.loading import Config, Source, load_config
from isosim.experiments.evaluation.evaluating import evaluate_verified
from isosim.experiments.evaluation.running import check_limits

_STEPPING_STONES = {"formulas": ("cln16", "sike"), "scheduler": ("greedy", "list")}
"""(from, to): a well-known improvement is shown first, so that ours gets no credit for it."""


@dataclass(frozen=True)
class Gain:
    """One more technique, with all those before it. Cycles are simulated, block RAMs estimated."""

    technique: str
    cycles: int
    step: float
    """The cycles before it, over the cycles with it."""
    total: float
    brams: float | None


def gains(
    config: Source | Config = None,
    *,
    seed: int | None = None,
    samples: int | None = None,
    **keys: Any,
) -> list[Gain]:
    """From the machine's paper to `optimized`, on the hardware and workload of the design."""
    loaded = load_config(config, keys).with_draw(seed, samples)
    design, settings = loaded.design(), loaded.settings
    paper = resolve({"machine": design.common.machine, "workload": design.common.workload})
    before = paper.as_dict()
    best = {name: value for name, value in design.machine.optimized.items() if name in before}
    keys = {**loaded.base.point(0), **{name: before[name] for name in best}}
    rows: list[Gain] = []
    for technique, change in [(paper.common.preset, {}), *_changes(before, best)]:
        keys |= change
        with loaded.base.locating():
            try:
                result = evaluate_verified(keys, settings.seed, settings.samples)
            except InfeasibleError as error:
                # The design itself may well be feasible, with the techniques that are yet to come.
                raise InfeasibleError(f"{error} (in the row `{technique}`)") from None
        step = round(rows[-1].cycles / result.cycles, 3) if rows else 1.0
        total = round(rows[0].cycles / result.cycles, 3) if rows else 1.0
        rows.append(Gain(technique, result.cycles, step, total, result.area.brams))
    check_limits(result, settings, "with every technique, this design")
    return rows


def _changes(
    before: Mapping[str, object], best: Mapping[str, object]
) -> Iterator[tuple[str, dict[str, object]]]:
    stones = [
        (name, stone)
        for name, (start, stone) in _STEPPING_STONES.items()
        if name in best and before[name] == start
    ]
    for name, value in dict.fromkeys([*stones, *best.items()]):
        if value != before[name]:
            yield f"{name}: {str(value).lower()}", {name: value}
