"""A core that switches its modulus, made of engines that each know only one."""

from collections.abc import Callable
from dataclasses import replace

from isosim.models.image import Image, Port
from isosim.simulator.engine import Engine, TaskRun


class EnginePerModulus(Engine):
    """Runs each task on the engine for its modulus. No task reads what another has left."""

    def __init__(self, make: Callable[[int, Image], Engine], image: Image, modulus: int) -> None:
        """`make` gives the engine for a modulus and an image. `modulus` is the program's."""
        self._modulus, self._engines = modulus, {}
        for each in dict.fromkeys(port.modulus or modulus for port in image.tasks.values()):
            # A larger constant belongs to another modulus, and might not fit these registers.
            constants = {at: value for at, value in image.constants.items() if value < each}
            self._engines[each] = self._last = make(each, replace(image, constants=constants))
        self.name = self._last.name  # type: ignore[misc]  # It is that of its parts.
        self._inputs: dict[int, int] = {}

    def write(self, register: int, value: int) -> None:
        """Keeps the value until the next task shows which engine it is for."""
        self._inputs[register] = value

    def read(self, register: int) -> int | None:
        """The register as the last task left it, unless it has been written since."""
        return self._inputs.get(register, self._last.read(register))

    def run(self, port: Port, key: int, trace: bool = False) -> TaskRun:
        """Runs one task, on the values that were written since the last."""
        self._last, inputs = self._engines[port.modulus or self._modulus], self._inputs
        self._inputs = {}
        for register, value in inputs.items():
            self._last.write(register, value)
        return self._last.run(port, key, trace)
