"""A SimPy engine whose registers are no wider than the hardware's.

Python's integers hold any value, so without this check a model would compute on with one that the
hardware could never have been given. The native engine makes the same check in the kernel.
"""

from isosim.errors import HazardError
from isosim.models.image import Image
from isosim.models.sequencer import SequencerTiming
from isosim.simulator.reference import ReferenceEngine


class BoundedEngine(ReferenceEngine):
    """Refuses a constant of the image, or a value from the host, that lies outside `values`."""

    # These engines report a hazard in the same words as their native twins.
    names_routine_of_hazard = False

    def __init__(
        self, registers: int, values: range, timing: SequencerTiming, image: Image
    ) -> None:
        super().__init__(registers, timing, image)
        self._register_values = values
        for register, value in sorted(image.constants.items()):
            self.write(register, value)

    def write(self, register: int, value: int) -> None:
        """The host writes before a task starts, so a fault here names cycle 0."""
        if register >= self.registers.count:
            raise HazardError("bad address", 0, f"there is no register {register}")
        # `in` would search the whole range for a number that is no plain int, such as gmpy2's.
        if not self._register_values.start <= value < self._register_values.stop:
            raise HazardError("overflow", 0, f"register {register} cannot hold this value")
        super().write(register, value)
