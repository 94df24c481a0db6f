"""What an export with a bus takes from the simulator: a known answer, and the reach of ERASE."""

from isosim.design.machine import Build
from isosim.design.point import Design
from isosim.experiments.evaluation.evaluating import Execution
from isosim.experiments.evaluation.host import Host
from isosim.rtl.bus.package import Driver


def describe_driver(design: Design, build: Build, execution: Execution) -> Driver:
    """Its test expects the outputs of this run, and each phase's cycles without any transfers."""
    workload, host = design.workload.workload(), execution.host
    cycles = host.cycles - host.hash_cycles
    for hashing in host.hashings:
        cycles[hashing.phase] += hashing.busy_cycles
    by_phase = {f"{phase}_cycles": count for phase, count in cycles.items()}
    modulus = workload.program.modulus
    return Driver(
        modulus,
        workload,
        templates=design.workload.driver,
        known_answer={**execution.inputs, **execution.outputs, **by_phase},
        unerased_routines=_unerased_routines(build, modulus),
    )


def _unerased_routines(build: Build, modulus: int) -> list[str]:
    """Runs the tasks as `isosim_eraser` does, and names the routines that either key skips."""
    image = build.image
    if image.flag_register is None:
        return []
    host = Host(build, modulus, "native")
    for task, port in image.tasks.items():
        # It writes a word's even register last, which clears the odd one.
        inputs = dict.fromkeys(port.inputs, (1, int(image.parts == 1)))
        host.run("zeros", task, inputs, key=0)
        host.run("ones", task, inputs, key=(1 << port.key_bits) - 1)
    reached = host.calls(["zeros"]) & host.calls(["ones"])
    return [name for name, entry in image.routines.items() if entry not in reached]
