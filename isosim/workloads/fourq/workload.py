"""The host's part of one scalar multiplication on FourQ."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.element import Pair
from isosim.algorithms.inputs import parse_integer, parse_pair, refuse_unknown_inputs
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.program import Program
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import InputError
from isosim.workloads.fourq import edwards, ladder_method, table_method
from isosim.workloads.fourq.parameters import COFACTOR, GENERATOR, MODULUS, ORDER
from isosim.workloads.fourq.scalars import SCALAR_BITS, decompose
from isosim.workloads.fourq.validation import RESIDUAL, VALIDATE

_PHASE = "scalar_multiplication"
_NEUTRAL = (0, 0), (1, 0)


@dataclass(frozen=True)
class FourQ(Workload):
    """[scalar]P, or [392·scalar]P with `clear_cofactor`."""

    ladder_bits: int | None = None
    """The steps of the Montgomery ladder. With None, the endomorphisms are used."""
    clear_cofactor: bool = False

    counted_phases = (_PHASE,)
    varies = False

    @property
    @cached(8)
    def program(self) -> Program:
        """The tasks that validate a point, multiply it, and clear its cofactor."""
        if self.ladder_bits is None:
            tasks = table_method.MULTIPLY, table_method.CLEAR_AND_MULTIPLY
        else:
            tasks = ladder_method.multiply_task(self.ladder_bits), ladder_method.CLEAR
        return Program(MODULUS, (*tasks, VALIDATE))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """A scalar and a point (x, y), by default a random one of prime order."""
        refuse_unknown_inputs(given, ("scalar", "x", "y"))
        scalar = parse_integer("scalar", given.get("scalar", random.getrandbits(SCALAR_BITS)))
        if not 0 <= scalar < 2**SCALAR_BITS:
            raise InputError(f"input scalar: must be from 0 to 2^{SCALAR_BITS} − 1")
        if ("x" in given) != ("y" in given):
            raise InputError("inputs x and y: give both, or neither")
        if "x" in given:
            x, y = (parse_pair(name, given[name], MODULUS) for name in "xy")
        else:
            x, y = _multiple(GENERATOR, random.randrange(1, ORDER))
        return {"scalar": scalar, "x": x, "y": y}

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Validates the point, then multiplies it. The ladder gives only the result's y."""
        scalar = inputs["scalar"]
        point = {"x": inputs["x"], "y": inputs["y"]}
        if runner.run("validation", VALIDATE.name, point, 0)[RESIDUAL.name] != (0, 0):
            raise InputError("inputs x and y: point validation found that they are not on FourQ")
        self._check_order((point["x"], point["y"]))
        if self.ladder_bits is not None:
            return {"result_y": self._climb(runner, point["y"], scalar)}
        task = table_method.CLEAR_AND_MULTIPLY if self.clear_cofactor else table_method.MULTIPLY
        result = runner.run(_PHASE, task.name, point, scalar)
        return {"sub_scalars": decompose(scalar), "result_x": result["x"], "result_y": result["y"]}

    def _check_order(self, point: tuple[Pair, Pair]) -> None:
        """The hardware would give a wrong answer for these points, and not say so."""
        if _multiple(point, COFACTOR) == _NEUTRAL:
            raise InputError(f"inputs x and y: the point's order divides {COFACTOR}; give another")
        if not self.clear_cofactor and _multiple(point, ORDER) != _NEUTRAL:
            raise InputError(
                "inputs x and y: the point is outside the subgroup of prime order; "
                f"clear_cofactor: true multiplies it by {COFACTOR} first"
            )

    def _climb(self, runner: TaskRunner, y: Pair, scalar: int) -> Pair:
        def run(task: str, u: Pair, key: int) -> Pair:
            outputs = runner.run(_PHASE, task, {ladder_method.U.name: u}, key)
            return outputs[ladder_method.QUOTIENT.name]

        u = ladder_method.montgomery_u(y)
        if self.clear_cofactor:
            u = run(ladder_method.CLEAR.name, u, COFACTOR)
        return run("multiply", u, scalar if self.ladder_bits == SCALAR_BITS else scalar % ORDER)


def _multiple(point: tuple[Pair, Pair], scalar: int) -> tuple[Pair, Pair]:
    lifted = edwards.lift(*(Number.of(coordinate, MODULUS) for coordinate in point))
    x, y = edwards.affine(edwards.multiply(lifted, scalar).projective)
    return as_pair(x), as_pair(y)
