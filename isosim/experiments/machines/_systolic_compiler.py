"""The keys that steer the systolic core's compiler."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from isosim.algorithms.workload import Workload
from isosim.experiments.backend import MachineKeys
from isosim.experiments.keys import key, name_in
from isosim.models.image import Image
from isosim.models.systolic.machine import SystolicMachine
from isosim.strategies.scheduling import SCHEDULERS
from isosim.strategies.systolic.compiler import compile_program
from isosim.strategies.walks import WalkOptions, expand_walks


class CompilerKeys(MachineKeys):
    optimized: ClassVar[Mapping[str, object]] = {"formulas": "sike", "scheduler": "list"}

    scheduler: Annotated[str, name_in(SCHEDULERS)] = key(
        "greedy", "How a routine's operations get their cycles", " or ".join(SCHEDULERS.names())
    )

    def compile_for(
        self, machine: SystolicMachine, workload: Workload, walks: WalkOptions
    ) -> Image:
        program = expand_walks(workload.program, walks)
        return compile_program(program, machine, SCHEDULERS[self.scheduler])
