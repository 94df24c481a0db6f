"""Compiles, executes, verifies and estimates one design point."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from isosim.algorithms.workload import Data, Workload
from isosim.design.machine import Build, EngineName
from isosim.design.point import Design, resolve
from isosim.errors import CheckError
from isosim.experiments.config.axes import ENERGY_FIGURES
from isosim.experiments.evaluation.calibration_files import load_calibration
from isosim.experiments.evaluation.caveats import estimate_notes
from isosim.experiments.evaluation.energy import components_uj, run_events
from isosim.experiments.evaluation.host import Host
from isosim.experiments.evaluation.result import Result, RoutineProfile, as_text
from isosim.experiments.evaluation.sampling import IN_SECONDS, Spread, draw_samples, plain_result
from isosim.models.image import Image
from isosim.models.technologies.energy import ENERGY
from isosim.models.technologies.structure import rounded

_COUNTS = ("cycles", "phases", "operations", "registers_used", "rom_bits", "ram_bits")
_HOST_HASHES = "hash_unit: the host hashes, and no figure here includes that work."


class Execution(NamedTuple):
    """One run of a protocol. The host holds its cycles and all that passed to and from the core."""

    inputs: Data
    outputs: Data
    verified: bool
    host: Host
    notes: tuple[str, ...]
    """The workload's own, and what looks like a mistake in it."""


class Evaluation(NamedTuple):
    """A design's result, and what it came from: the build, and its execution on each sample."""

    design: Design
    build: Build
    executions: list[Execution]
    result: Result


def execute(
    workload: Workload,
    build: Build,
    inputs: Data,
    engine: EngineName = "native",
    trace: bool = False,
) -> Execution:
    """Run the protocol on the build, and compare its outputs with the plain evaluation's."""
    # The plain evaluation goes first, as it names a workload's mistakes and an engine does not.
    plain = plain_result(workload, inputs)
    host = Host(build, workload.program.modulus, engine, trace, workload.program)
    outputs = workload.perform(host, inputs)
    left_out = (
        f"This machine has one fixed modulus, so the host computes the task {task}, which has "
        "another. The cycles leave that out."
        for task in host.own_tasks
    )
    notes = *workload.notes, *left_out, *plain.notes
    return Execution(inputs, outputs, outputs == plain.outputs, host, notes)


def evaluate(
    design: Design,
    inputs: Mapping[str, object] | None = None,
    seed: int = 0,
    engine: EngineName = "native",
    samples: int | None = 1,
    image: Image | None = None,
) -> Evaluation:
    """Compile one design, execute it on its inputs, and estimate its area and clock.

    With `samples` None, there are several if the workload's cycles vary.
    """
    design.check()
    workload = design.workload.workload()
    drawn = draw_samples(workload, inputs, seed, samples)
    build = design.build(image)
    executions = [execute(workload, build, each, engine) for each in drawn]
    return Evaluation(design, build, executions, summarise(design, build, *executions))


def summarise(design: Design, build: Build, *executions: Execution) -> Result:
    """The result of a design that has been executed. Of several samples, counts are the mean."""
    execution, hosts = executions[0], [each.host for each in executions]
    host, counted = execution.host, design.workload.workload().counted_phases
    totals = [sum(each.cycles[phase] for phase in counted) for each in hosts]
    cycles, spread = _mean(totals), Spread.of(totals) if totals[1:] else None
    phases = dict.fromkeys(phase for each in hosts for phase in each.cycles)
    device = design.device
    estimate = build.estimate(load_calibration(design.common.calibration), device)
    copies, ram_bits = design.machine.copies, build.ram_bits(device.technology)
    estimate = estimate.times(copies)
    area, clock = device.with_um2(estimate.area), estimate.clock_mhz
    profiles = [routine_profiles(build, each) for each in hosts]
    totalled = [[use for use in profile if use.phase in counted] for profile in profiles]
    system = {**design.machine.throughput(cycles, clock), **build.system_figures(cycles, clock)}
    if job := build.job():
        system["load_cycles"] = job.cycles(build.image)
    in_seconds = [name for name in IN_SECONDS if name == "time_ms" or name in system]
    errors, extrapolated = dict(estimate.errors), list(estimate.extrapolated)
    if device.memories and device.memories.basis == "assumed":
        # Estimate and measurement share those prices, so their difference says nothing of the RAM.
        errors = {name: errors[name] for name in errors if name not in ("ram_kge", "total_kge")}
    if "clock_mhz" in errors:
        errors |= dict.fromkeys(in_seconds, round(errors["clock_mhz"], 4))
    if "clock_mhz" in extrapolated:
        extrapolated += in_seconds
    parts_uj = (
        components_uj(estimate, run_events(build, hosts, counted)) if estimate.prices_pj else {}
    )
    energy_uj = rounded(sum(parts_uj.values())) if parts_uj else None
    if {ENERGY, "clock_mhz"} <= errors.keys():
        errors["power_mw"] = round((1 + errors[ENERGY]) * (1 + errors["clock_mhz"]) - 1, 4)
    elif energy_uj and {ENERGY, "clock_mhz"} & set(extrapolated):
        extrapolated.append("power_mw")
    return Result(
        design=design.as_dict(),
        problem=design.workload.problem,
        cycles=cycles,
        cycles_spread=spread and spread._asdict(),
        phases={phase: _mean([each.cycles[phase] for each in hosts]) for phase in phases},
        inputs=as_text(execution.inputs),
        outputs=as_text(execution.outputs),
        verified=all(each.verified for each in executions),
        operations={
            "mul": _mean([sum(use.calls * use.products for use in uses) for uses in totalled]),
            "add": _mean([sum(use.calls * use.additions for use in uses) for uses in totalled]),
        },
        registers_used=build.image.registers_used,
        rom_bits=copies * build.rom_bits(),
        ram_bits=None if ram_bits is None else copies * ram_bits,
        area=area,
        clock_mhz=clock,
        time_ms=None if clock is None else round(cycles / clock / 1000, 6),
        fits=device.fits(area),
        exceeded=device.exceeded(area),
        extrapolated=extrapolated,
        outside_fit=list(estimate.outside),
        errors=spread.widen(errors, cycles) if spread else errors,
        basis={
            **dict.fromkeys((*_COUNTS, *system), "simulated"),
            **dict.fromkeys((*area.as_dict(), "clock_mhz", *in_seconds), "estimated"),
            **dict.fromkeys(ENERGY_FIGURES if energy_uj else (), "estimated"),
            **(device.memories.labels() if device.memories else {}),
            **estimate.basis,
            **build.basis(),
        },
        components={name: device.with_um2(part) for name, part in estimate.components.items()},
        paths_ns={name: round(delay, 3) for name, delay in estimate.paths_ns.items()},
        system=system,
        routines=profiles[0],
        notes=[
            *([spread.note()] if spread else []),
            *execution.notes,
            *build.cycle_notes(totals[0], host.calls(counted)),
            *build.notes(),
            *[_HOST_HASHES] * (bool(host.hashings) and not host.hash_cycles.total()),
            *estimate_notes(estimate, device),
        ],
        engine_seconds=host.engine_seconds,
        energy_uj=energy_uj,
        power_mw=rounded(estimate.runs * energy_uj * clock * 1000 / cycles)
        if energy_uj and clock
        else None,
        components_uj={name: rounded(energy) for name, energy in parts_uj.items()},
    )


def _mean(counts: Sequence[int]) -> int:
    return round(Fraction(sum(counts), len(counts)))


def routine_profiles(build: Build, host: Host) -> list[RoutineProfile]:
    """The calls of each routine in each phase of one execution."""
    names = {entry: name for name, entry in build.image.routines.items()}
    calls: Counter[tuple[str, str, int, int, int]] = Counter()
    for phase, transactions in host.by_phase.items():
        for use in (use for transaction in transactions for use in transaction.run.routines):
            calls[phase, names[use.entry], use.cycles, use.products, use.additions] += use.calls
    return [RoutineProfile(phase, name, n, *call) for (phase, name, *call), n in calls.items()]


def evaluate_verified(keys: Mapping[str, object], seed: int = 0, samples: int | None = 1) -> Result:
    """For figures that are passed on without their `verified`."""
    result = evaluate(resolve(keys), seed=seed, samples=samples).result
    if not result.verified:
        raise CheckError(f"the outputs of {dict(keys)} differ from the plain evaluation")
    return result
