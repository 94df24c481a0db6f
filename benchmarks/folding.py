"""Cores with the folding multiplier: the native engine against gmpy2, and what a point costs."""

import time
from itertools import product
from unittest import mock

import isosim
from benchmarks.engine import bare_loop, operation_counts
from benchmarks.measuring import report, seconds
from isosim.caches import clear_caches
from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs

Keys = dict[str, object]

SHARED: Keys = {"registers": "auto", "forwarding": True}
FOLDING = SHARED | {"multiplier": "folding"}
PIPELINED = SHARED | {"multiplier": "pipelined", "adders": 2}
"""What a folding core's point is compared with."""

SQISIGN: Keys = {"workload": "sqisign", "level": 1}
CASES: dict[str, tuple[Keys, Keys]] = {
    "SQIsign, words on one pipeline": (SQISIGN, {"word": "fp2"}),
    "SQIsign, words on two pipelines": (SQISIGN, {"word": "fp2", "pipelines": 2}),
    "SIKEp751, words on two pipelines": (
        {"workload": "sike", "prime": "p751"},
        {"word": "fp2", "pipelines": 2},
    ),
    "X25519, one guard bit": ({"workload": "x25519"}, {"guard_bits": 1}),
}
ROUNDS, POINT_ROUNDS = 9, 2


def compare_with_loop(keys: Keys) -> None:
    """Prints the engine's speed with and without the loading of the core, against the loop's."""
    design = resolve(keys)
    workload, build = design.workload.workload(), design.build()
    inputs = draw_inputs(workload, {}, 0)
    products, additions = operation_counts(isosim.run({"design": keys, "samples": 1}))

    def in_turns() -> tuple[float, float, float]:
        """So that a busy spell of the machine does not fall on one of them alone."""
        done, engine = execute(workload, build, inputs, "native"), build.engine("native")
        if not done.verified:
            raise isosim.CheckError(f"{keys} gave a wrong result")

        def run_tasks() -> None:
            for task in done.host.transactions:
                for register, value in task.written.items():
                    engine.write(register, value)
                engine.run(task.port, task.key)

        run_tasks()  # The first time decodes and checks each routine.
        loop = seconds(lambda: bare_loop(workload.program.modulus, products, additions))
        return loop, done.host.engine_seconds, seconds(run_tasks)

    loop, whole, again = map(min, zip(*(in_turns() for _ in range(ROUNDS)), strict=True))
    report(f"gmpy2, {products:,} products and {additions:,} additions", 1000 * loop, "ms")
    report("native engine, with loading and checking", 1000 * whole, "ms")
    report("  as fast as the loop", loop / whole, "times", 5)
    report("native engine, on a core that has run before", 1000 * again, "ms")
    report("  as fast as the loop", loop / again, "times", 5)


def point_seconds(keys: Keys) -> float:
    """The mean of six points that differ in their timing, from empty caches."""
    clear_caches()
    timings = list(product((1, 2, 3), (1, 2)))

    def sweep() -> None:
        for interval, depth in timings:
            design = keys | {"multiplier_interval": interval, "multiplier_depth": depth}
            isosim.run({"design": design, "samples": 1})

    return seconds(sweep) / len(timings)


def compare_points(folding: Keys, pipelined: Keys) -> None:
    """Prints the time of a point with each scheduler, against that on the pipelined multiplier."""
    for scheduler in "list", "search":
        designs = [keys | {"scheduler": scheduler} for keys in (folding, pipelined)]
        rounds = (map(point_seconds, designs) for _ in range(POINT_ROUNDS))
        new, old = map(min, zip(*rounds, strict=True))
        report(f"a point with `scheduler: {scheduler}`", 1000 * new, "ms")
        report("  as long as with `multiplier: pipelined`", new / old, "times", most=1)


def main() -> None:
    """All times are CPU times."""
    with mock.patch("time.perf_counter", time.process_time):
        for name, (workload, arithmetic) in CASES.items():
            print(f"  {name}")
            compare_with_loop(workload | FOLDING | arithmetic | {"scheduler": "list"})
            compare_points(workload | FOLDING | arithmetic, workload | PIPELINED)
