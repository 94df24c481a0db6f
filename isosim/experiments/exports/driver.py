"""What an export with a bus takes from the simulator: a known answer."""

from isosim.design.point import Design
from isosim.experiments.evaluation.evaluating import Execution
from isosim.rtl.bus.package import Driver


def describe_driver(design: Design, execution: Execution, prefix: str | None) -> Driver:
    """Its test expects the outputs of this run, and each phase's cycles without any transfers."""
    workload, host = design.workload.workload(), execution.host
    cycles = host.cycles - host.hash_cycles
    for hashing in host.hashings:
        cycles[hashing.phase] += hashing.busy_cycles
    by_phase = {f"{phase}_cycles": count for phase, count in cycles.items()}
    return Driver(
        workload.program.modulus,
        workload,
        templates=design.workload.driver,
        known_answer={**execution.inputs, **execution.outputs, **by_phase},
        prefix=prefix,
    )
