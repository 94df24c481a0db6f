"""Joins the systolic core to the shared compiler and its keys."""

from abc import abstractmethod

from isosim.algorithms.workload import Workload
from isosim.compiler.target import Target
from isosim.design import compiler_keys
from isosim.machines.systolic.compiler.target import target_of
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image
from isosim.strategies.expansion import WalkOptions


class CompilerKeys(compiler_keys.CompilerKeys):
    """The shared compiler's keys, for hardware that a `SystolicMachine` describes."""

    @abstractmethod
    def machine(self, workload: Workload) -> SystolicMachine:
        """The core that the hardware keys give, for the workload's prime."""

    def target(self, workload: Workload) -> Target:
        """The core's timing and its encoding."""
        return target_of(self.machine(workload))

    def compile_for(
        self, machine: SystolicMachine, workload: Workload, walks: WalkOptions
    ) -> Image:
        """As `compile`, for a core that is already made."""
        compiler = self._compiler(target_of(machine), workload)
        return compiler.compile(workload.program, walks._replace(overlap=self.overlap)).image
