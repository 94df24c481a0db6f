"""Two cheap ways to a design's figures, which only steer the search.

A *draft* is compiled with the least effort, executed on one sample, and not verified. A *forecast*
is not compiled at all. It takes the program of a draft with other hardware, and times only a
few of its routines. Area and clock need no more than the program's size.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, starmap

from isosim.design.point import Design
from isosim.experiments.config.axes import ENERGY_FIGURES, axis_values
from isosim.experiments.config.loading import Settings
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.experiments.evaluation.evaluating import Execution, summarise
from isosim.experiments.evaluation.host import Host
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.exploration.families import Chosen
from isosim.experiments.exploration.goals import Guess, known


class Draft:
    """One design, compiled with the least effort."""

    def __init__(self, design: Design, keys: Chosen, settings: Settings) -> None:
        self.design = design = design.changed(**design.machine.draft_keys)
        self.settings, workload = settings, design.workload.workload()
        design.check()
        self.compilation = design.machine.compilation(workload, design.workload.walks())
        self.build = design.build(self.compilation and self.compilation.image)
        program, inputs = workload.program, draw_inputs(workload, None, settings.seed)
        self.host = Host(self.build, program.modulus, "native", program=program)
        unverified = Execution(inputs, workload.perform(self.host, inputs), False, self.host, ())
        self.result = summarise(design, self.build, unverified)
        self.guess = Guess(keys, known(self.result.figures(settings.weights)), self.result.paths_ns)
        self.spent = Counter[str]()
        """The counted cycles of all the calls of each routine."""
        for use in self.result.routines:
            if use.phase in workload.counted_phases:
                self.spent[use.routine] += use.calls * use.cycles

    @property
    def can_forecast(self) -> bool:
        """Whether a `Forecaster` can start from it."""
        return bool(self.compilation and self.spent and self.result.time_ms)

    def about_cycles(self) -> list[str]:
        """A sentence on what most of the cycles are spent on, if any routine has some."""
        schedules = self.compilation.analysis().routines if self.compilation else {}
        reasons = Counter[str]()
        for name, cycles in self.spent.items():
            if name in schedules:
                bounds = schedules[name].bounds
                reasons[max(bounds, key=bounds.__getitem__)] += cycles
        sentence = "Routines with {1:.0%} of the cycles are bound by the {0}."
        if not reasons:
            sentence, reasons = "The routine {0} takes {1:.0%} of the cycles.", self.spent
        shares = ((name, cycles / self.result.cycles) for name, cycles in reasons.most_common(1))
        return list(starmap(sentence.format, shares))


class Forecaster:
    """Gives the figures of designs that differ from a draft in their hardware alone.

    It times only so many of the routines, its `probes`.
    """

    def __init__(self, draft: Draft, probes: int) -> None:
        assert draft.compilation
        self._draft, self._workload = draft, draft.design.workload.workload()
        self._image = draft.build.stand_in()
        self._calibration = load_calibration(draft.design.common.calibration)
        routines, spent = draft.compilation.routines(), draft.spent
        # Short routines wait for latencies and long ones for throughput, so both must be probed.
        names = sorted(spent, key=lambda name: (len(routines[name].graph.nodes), name))
        own_cycles = draft.design.machine.routine_cycles(self._workload)
        self._weights = {
            routines[name]: cycles / own_cycles(routines[name])
            for name, cycles in _sample({name: spent[name] for name in names}, probes).items()
        }
        self._hashes = [
            (len(hashing.message), len(hashing.digest))
            for hashing in draft.host.hashings
            if hashing.phase in self._workload.counted_phases
        ]
        hashing = sum(starmap(draft.build.hash_cycles, self._hashes))
        self._other_cycles = draft.result.cycles - spent.total() - hashing

    def __call__(self, keys: Chosen) -> Guess:
        """Raises `InfeasibleError` if the design with these keys cannot be built."""
        draft = self._draft
        design = draft.design.changed(**{**keys, **draft.design.machine.draft_keys})
        design.check()
        machine, device = design.machine, design.device
        build = machine.load(self._workload, self._image)
        estimate = build.estimate(self._calibration, device).times(machine.copies)
        timed = machine.routine_cycles(self._workload)
        in_routines = sum(weight * timed(routine) for routine, weight in self._weights.items())
        hashing = sum(starmap(build.hash_cycles, self._hashes))
        cycles, clock = round(in_routines + hashing + self._other_cycles), estimate.clock_mhz
        ram_bits = build.ram_bits(device.technology)
        figures = {
            # Only a compilation can tell how these change.
            **{name: draft.guess.figures.get(name) for name in ("rom_bits", *ENERGY_FIGURES)},
            **device.with_um2(estimate.area).as_dict(),
            **machine.throughput(cycles, clock),
            "ram_bits": ram_bits and machine.copies * ram_bits,
            "design": draft.result.design,
            "cycles": cycles,
            "clock_mhz": clock,
            "time_ms": clock and cycles / clock / 1000,
        }
        return Guess(keys, known(axis_values(figures, draft.settings.weights)), estimate.paths_ns)


def _sample(spent: Mapping[str, int], probes: int) -> dict[str, float]:
    """At most so many of the routines, each with the cycles that it stands for.

    One with a probe's share of the cycles or more stands for itself alone. The probes that are
    left are spread evenly over the other routines' cycles, in the given order.
    """
    others, sample = dict(spent), dict[str, float]()
    for name, cycles in Counter(spent).most_common():
        if cycles * probes < sum(others.values()) or not cycles:
            break
        sample[name] = others.pop(name)
        probes -= 1
    names, ends = list(others), list(accumulate(others.values()))
    for probe in range(probes if any(ends) else 0):
        share = ends[-1] / probes
        sample[names[bisect(ends, (probe + 0.5) * share)]] = share
    return sample
