import itertools
import sys
from dataclasses import replace
from random import Random

import pytest

import isosim
from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.primes import Prime
from isosim.algorithms.program import Call, Program, Routine, Task
from isosim.algorithms.state import Variable
from isosim.compiler.driver import Compiler
from isosim.compiler.registers.intervals import allocate_scratch
from isosim.compiler.scheduling.schedule import SCHEDULERS, Optimiser, lower_bound
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.evaluation.host import Host
from isosim.kernel.schedule import Problem
from isosim.machines.systolic.build import SystolicBuild
from isosim.machines.systolic.compiler.target import target_of
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.strategies.expansion import WalkOptions
from isosim.strategies.traversal import STRATEGIES
from tests.optional import needs_ortools
from tests.support import TOY128

P = Prime(**TOY128).value
VARIABLES = tuple(Variable(name) for name in "abcd")
WALKS = WalkOptions(STRATEGIES["ratio"])


def quick(name):
    scheduler = SCHEDULERS[name]
    budgeted = isinstance(scheduler, Optimiser)
    return replace(scheduler, steps=500, solver_budget=0.01) if budgeted else scheduler


def random_program(seed, size=14):
    """Sums, products and squares of earlier values, stored over the inputs in any order."""

    def body(state):
        random, values = Random(seed), list(state.load(VARIABLES))
        for _ in range(size):
            a, b = random.choice(values), random.choice(values[-4:])
            forms = [
                a + b,
                a - b,
                a * b,
                a * b,
                a.square(),
                a * b.real,
                a.conjugate(),
                (a * b).imaginary,
            ]
            values.append(random.choice(forms))
        state.store(VARIABLES, (values[-1], values[-2], *random.sample(values, 2)))

    steps = (Call(Routine("random", body), repeat=2),)
    return Program(P, (Task("task", steps, VARIABLES, VARIABLES, 1),))


def random_machine(seed):
    random = Random(seed)
    multiplier = random.choice(
        [
            {"multipliers": random.choice([2, 4, 6, 10]), "radix_bits": random.choice([8, 16, 32])},
            {"multipliers": random.choice([2, 8])},
            {"multiplier": "pipelined", "multiplier_interval": random.choice([1, 3, 10])},
        ]
    )
    adder = {"adder_bits": random.choice([32, 256]), "adders": random.choice([1, 1, 2])}
    return SystolicMachine(P, **multiplier, **adder)


def simulate(program, machine, scheduler):
    """The outputs, the routine's schedule, and the cycles that the simulator counted for it."""
    compiled = Compiler(target_of(machine), P, scheduler).compile(program, WALKS)
    image, schedules = compiled.image, compiled.schedules
    host = Host(SystolicBuild(machine, image, hashes=False, asked={}), P, "native")
    outputs = host.run("phase", "task", INPUTS, 0)
    uses = host.transactions[0].run.routines
    cycles = next(use.cycles for use in uses if use.entry == image.routines["random"])
    return outputs, schedules[program.routines[0]], cycles


INPUTS = {one.name: (3**at * 2**90 % P, 5 ** (60 + at) % P) for at, one in enumerate(VARIABLES)}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=needs_ortools if name == "exact" else ())
        for name in SCHEDULERS.names()
    ],
)
@pytest.mark.parametrize("seed", range(16))
def test_the_simulator_accepts_schedules_of_random_graphs(name, seed):
    program = random_program(seed)
    outputs, schedule, cycles = simulate(program, random_machine(seed), quick(name))
    assert outputs == PlainRunner(program).run("phase", "task", INPUTS, 0)
    assert cycles == schedule.cycles >= schedule.bound >= max(schedule.bounds.values())


def test_the_simulator_catches_a_schedule_that_ends_one_cycle_early():
    def hasty(problem):
        issues = problem.critical_path()
        issues[issues.index(max(issues))] -= 1
        return issues

    with pytest.raises(HazardError):
        simulate(random_program(1), SystolicMachine(P), hasty)


@pytest.mark.parametrize("seed", range(8))
def test_scratch_registers_are_as_few_as_the_values_alive_at_once(seed):
    machine = random_machine(seed)
    _, schedule, _ = simulate(random_program(seed, 40), machine, SCHEDULERS["list"])
    operations, reads = schedule.code.operations, schedule.reads
    writes = schedule.writes
    registers = allocate_scratch(schedule.code, reads, writes)
    alive = {
        value: range(
            writes[schedule.code.producers[value]],
            1 + max(reads[at] for at, one in enumerate(operations) if value in one.operands),
        )
        for value in registers
    }
    crowds = [[registers[at] for at in alive if cycle in alive[at]] for cycle in writes]
    assert all(len(set(crowd)) == len(crowd) for crowd in crowds)
    assert schedule.scratch == max(map(len, crowds))


def tiny_problem(seed):
    random = Random(seed)
    timings = [([(0, 0), (0, 2)], 2, False), ([(0, 0), (1, 3)], 3, True)]
    kinds = [random.randrange(2) for _ in range(4)]
    pairs = [pair for pair in itertools.combinations(range(4), 2) if random.random() < 0.25]
    edges = [(first, then, timings[kinds[first]][1] + 1) for first, then in pairs]
    lanes = random.choice([(1, 3, 1), (2, 6, 2), (2, 5, 1)])
    return Problem(timings, [random.randint(1, 2), 1], lanes, kinds, edges)


def validator(problem):
    timings, capacities, edges = problem.timings, problem.capacities, problem.edges
    kinds, (count, interval, phases) = problem.kinds, problem.lanes

    def is_valid(issues):
        if any(issues[then] < issues[first] + gap for first, then, gap in edges):
            return False
        issued = [(issue, timings[kind]) for issue, kind in zip(issues, kinds, strict=True)]
        held = [(unit, issue + offset) for issue, timing in issued for unit, offset in timing[0]]
        turns = sorted(issue for issue, timing in issued if timing[2])
        return (
            all(held.count(hold) <= capacities[hold[0]] for hold in held)
            and all((issue - turn) % phases == 0 for turn, issue in enumerate(turns))
            and all(
                late - early >= interval for early, late in zip(turns, turns[count:], strict=False)
            )
        )

    return is_valid


@needs_ortools
@pytest.mark.parametrize("seed", range(16))
def test_exact_proves_what_brute_force_finds(seed):
    problem = tiny_problem(seed)
    is_valid, listed = validator(problem), problem.critical_path()
    everything = itertools.product(range(problem.cycles(listed) - 2), repeat=4)
    best = min(map(problem.cycles, filter(is_valid, everything)))
    late = [issue + 2 for issue in listed]
    verdict = SCHEDULERS["exact"].refine(problem, late)
    assert is_valid(verdict.issues)
    assert problem.cycles(verdict.issues) == verdict.bound == best >= lower_bound(problem)
    assert is_valid(quick("search")(problem))


def test_search_keeps_a_lane_free_for_a_late_critical_product():
    timings = [([], 1, False), ([], 10, True)]
    chain = [(0, 2, 2), *((at, at + 1, 11 if at == 2 else 2) for at in range(2, 9))]
    problem = Problem(timings, [], (1, 10, 1), [0, 1, 1, *[0] * 7], chain)
    assert problem.cycles(problem.critical_path()) == 35
    assert problem.cycles(quick("search")(problem)) == lower_bound(problem) == 27


def analysis(**keys):
    design = resolve({"formulas": "sike", "search_steps": 2000, **keys})
    return design.machine.analyse(design.workload.workload(), design.workload.walks())


def test_search_takes_four_products_only_where_lanes_are_spare():
    def products(multipliers):
        result = isosim.run(
            prime=TOY128, scheduler="search", search_steps=500, multipliers=multipliers
        )
        return next(one.products for one in result.routines if one.routine == "quadruple")

    assert products(2) == 8 * 3 + 4 * 2 < products(16) <= 8 * 4 + 4 * 2


def test_a_seed_repeats_its_schedule_and_another_differs():
    problem = Problem([([(0, 0), (0, 3)], 3, False)], [1], (1, 1, 1), [0] * 30, [(0, 9, 4)])
    assert problem.search(300, 1) == problem.search(300, 1)
    machine, program = SystolicMachine(P), random_program(3, 40)
    first, *others = (simulate(program, machine, Optimiser(500, seed))[1] for seed in range(4))
    assert any(first.reads != other.reads for other in others)


def test_each_bound_is_the_largest_where_its_unit_is_scarce():
    def tightest(routine, **keys):
        bounds = analysis(prime=TOY128, scheduler="list", **keys).routines[routine].bounds
        return max(bounds, key=bounds.get)

    assert tightest("base_ladder_step", multipliers=2) == "multiplier"
    assert tightest("base_ladder_step", multipliers=4) == "critical path"
    assert tightest("eval_3_x6", multiplier="pipelined") == "RAM ports"
    assert tightest("eval_3_x6", multiplier="pipelined", adders=2) == "adder"


def test_exact_without_or_tools_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    with pytest.raises(isosim.InputError, match=r"isosim\[exact\]"):
        SCHEDULERS["exact"](tiny_problem(0))
