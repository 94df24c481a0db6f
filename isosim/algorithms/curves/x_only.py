"""The functions X25519 and X448 of RFC 7748: a Montgomery ladder on the u-coordinate alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves.ladders import montgomery_ladder
from isosim.algorithms.inputs import parse_bytes, refuse_unknown_inputs
from isosim.algorithms.program import Call, Program, Task, routine
from isosim.algorithms.state import State, Variable
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached

_TASK = "scalar_multiplication"
_U = Variable("u", 1)


@dataclass(frozen=True)
class XOnly(Workload):
    """One scalar multiplication on the curve v² = u³ + a·u² + u, or on its twist."""

    modulus: int
    a: int
    cofactor: int
    base_u: int

    counted_phases = (_TASK,)
    varies = False

    @property
    def bits(self) -> int:
        """Those of a scalar and of a coordinate."""
        return self.modulus.bit_length()

    @property
    def length(self) -> int:
        """The bytes of each input, and of the result."""
        return (self.bits + 7) // 8

    @property
    @cached(4)
    def program(self) -> Program:
        """One task: the ladder, and an inversion."""
        start, step, multiple = montgomery_ladder(_U, ((self.a + 2) // 4, 0))

        @routine("to_affine")
        def end(state: State) -> None:
            x, z = state.point(multiple)
            state[_U] = x * z.invert()

        steps = Call(start), Call(step, self.bits, self.bits - 1, -1), Call(end)
        return Program(self.modulus, (Task(_TASK, steps, (_U,), (_U,), self.bits),))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """Any bytes of the right length will do. `u` is by default the base point's."""
        refuse_unknown_inputs(given, ("scalar", "u"))
        defaults = {
            "scalar": random.randbytes(self.length),
            "u": self.base_u.to_bytes(self.length, "little"),
        }
        return {
            name: parse_bytes(name, given.get(name, default), self.length)
            for name, default in defaults.items()
        }

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """The host decodes both inputs, as section 5 says. A point of small order gives zeros."""
        scalar, u = (
            int.from_bytes(inputs[name], "little") % (1 << self.bits) for name in ("scalar", "u")
        )
        clamped = (scalar - scalar % self.cofactor) | 1 << (self.bits - 1)
        result, _ = runner.run(_TASK, _TASK, {_U.name: (u % self.modulus, 0)}, clamped)[_U.name]
        return {"result": int(result).to_bytes(self.length, "little")}
