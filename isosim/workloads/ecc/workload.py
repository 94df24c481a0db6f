"""Scalar multiplication on the NIST prime curves, by a Montgomery ladder of complete formulas."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves import weierstrass
from isosim.algorithms.curves.nist import NistCurve
from isosim.algorithms.curves.weierstrass import WeierstrassPoint
from isosim.algorithms.inputs import parse_integer, parse_pair, refuse_unknown_inputs
from isosim.algorithms.program import Call, Program, Task, routine
from isosim.algorithms.state import State, Variable, exchanged_by_key
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import InputError

_A = -3
_TASK = "scalar_multiplication"
_AFFINE = Variable("x", 1), Variable("y", 1)
_INVERSE = Variable("inverse", 1)
_LOW, _HIGH = (tuple(Variable(f"{name}.{axis}", 1) for axis in "xyz") for name in ("low", "high"))


@dataclass(frozen=True)
class Ecc(Workload):
    """[scalar]P on one curve. All of it stays in GF(p), so any odd prime will do."""

    curve: NistCurve
    minus3: bool = False
    """Whether to use the formulas for a = −3."""

    counted_phases = (_TASK,)
    varies = False

    @property
    @cached(16)
    def program(self) -> Program:
        """One task: the ladder, and an inversion back to affine coordinates."""
        # With m the scalar's bits so far, the ladder keeps [m]P and [m + 1]P.
        b, bits = self.curve.b, self.curve.order.bit_length()
        doubled, summed = exchanged_by_key(_LOW, _HIGH)

        @routine("ladder_start")
        def start(state: State) -> None:
            zero, one = state.constant(0), state.constant(1)
            state.store(_LOW + _HIGH, (zero, one, zero, *state.load(_AFFINE), one))

        @routine("ladder_step")
        def step(state: State) -> None:
            point = WeierstrassPoint(*state.load(doubled))
            other = WeierstrassPoint(*state.load(summed))
            if self.minus3:
                state.store(summed, weierstrass.add_minus3(point, other, b))
                state.store(doubled, weierstrass.double_minus3(point, b))
            else:
                state.store(summed, weierstrass.add(point, other, _A, b))
                state.store(doubled, weierstrass.add(point, point, _A, b))

        @routine("invert")
        def invert(state: State) -> None:
            state[_INVERSE] = state[_LOW[2]].invert()

        @routine("to_affine")
        def end(state: State) -> None:
            state.store(_AFFINE, tuple(value * state[_INVERSE] for value in state.load(_LOW[:2])))

        steps = Call(start), Call(step, bits, bits - 1, -1), Call(invert), Call(end)
        return Program(self.curve.p, (Task(_TASK, steps, _AFFINE, _AFFINE, bits),))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """A scalar below the order, and a point on the curve, by default the generator."""
        refuse_unknown_inputs(given, ("scalar", "point"))
        curve = self.curve
        scalar = parse_integer("scalar", given.get("scalar", random.randrange(1, curve.order)))
        if not 0 < scalar < curve.order:
            raise InputError(f"input scalar: must be at least 1, and below {curve.name}'s order")
        x, y = parse_pair("point", given.get("point", (curve.x, curve.y)), curve.p, "[x, y]")
        if (x**3 + _A * x + curve.b - y * y) % curve.p:
            raise InputError(f"input point: not on {curve.name}; leave it out for the generator")
        return {"scalar": scalar, "point": (x, y)}

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Gives `result`, the multiple's (x, y)."""
        x, y = inputs["point"]
        values = runner.run(_TASK, _TASK, {"x": (x, 0), "y": (y, 0)}, inputs["scalar"])
        return {"result": (values["x"][0], values["y"][0])}
