"""A three-point ladder and a 2^e-isogeny: the one-dimensional part of SQIsign's verification."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves import isogeny_steps as steps
from isosim.algorithms.curves.formula_set import FormulaSet
from isosim.algorithms.curves.variables import BASIS, COEFFICIENT, J_INVARIANT
from isosim.algorithms.curves.velu import Affine, AffineCurve, abscissa
from isosim.algorithms.element import Pair
from isosim.algorithms.inputs import parse_integer, parse_pair, refuse_unknown_inputs
from isosim.algorithms.number import Number, as_pair
from isosim.algorithms.primes import Prime
from isosim.algorithms.program import Program, Task
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import InfeasibleError, InputError

_VARIABLES = {"a": COEFFICIENT, **dict(zip(("xp", "xq", "xr"), BASIS, strict=True))}
_ORIGIN = (0, 0)


@dataclass(frozen=True)
class IsogenyChain(Workload):
    """The j-invariant of E / ⟨P + [key]Q⟩, for a kernel of order 2^length."""

    prime: Prime
    length: int
    formulas: FormulaSet

    counted_phases = ("chain",)
    varies = False

    def __post_init__(self) -> None:
        if not 2 <= self.length <= self.prime.e2:
            raise InfeasibleError(
                f"chain_length: must be from 2 to e2, which is {self.prime.e2} for this prime"
            )

    @property
    @cached(16)
    def program(self) -> Program:
        """One task: the ladder, the walk and the j-invariant."""
        four = self.formulas.four
        calls = (
            *self.formulas.three_point_ladder(self.length, False),
            *steps.power_of_two_chain(four, self.length, ()),
            *steps.j_invariant(four),
        )
        task = Task("chain", calls, tuple(_VARIABLES.values()), (J_INVARIANT,), self.length)
        return Program(self.prime.value, (task,))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """The key, and the curve with its basis. The default basis is fixed."""
        refuse_unknown_inputs(given, ("key", *_VARIABLES))
        p, key = self.prime.value, given.get("key", random.getrandbits(self.length))
        key = parse_integer("key", key)
        if not 0 <= key < 1 << self.length:
            raise InputError(f"input key: must be from 0 to 2^{self.length} − 1")
        missing = [name for name in _VARIABLES if name not in given]
        if len(missing) == len(_VARIABLES):
            return {"key": key, **_default_basis(p, self.length)}
        if missing:
            raise InputError(f"input {missing[0]}: give a, xp, xq and xr together, or none")
        values = {name: parse_pair(name, given[name], p) for name in _VARIABLES}
        self._check_kernel(values, key)
        return {"key": key, **values}

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Gives `j`, the j-invariant of the curve where the walk ends."""
        values = {variable.name: inputs[name] for name, variable in _VARIABLES.items()}
        outputs = runner.run("chain", "chain", values, inputs["key"])
        return {"j": outputs[J_INVARIANT.name]}

    def _check_kernel(self, values: Mapping[str, Pair], key: int) -> None:
        """The formulas would give a wrong answer, silently, for each case that is refused."""
        modulus = self.prime.value
        if values["a"] in ((2, 0), (modulus - 2, 0)):
            raise InputError("input a: the curve is singular for ±2")
        curve = AffineCurve.montgomery(values["a"], modulus)
        points = {name: curve.lift(Number.of(values[name], modulus)) for name in ("xp", "xq", "xr")}
        for name, point in points.items():
            if point is None or curve.multiply(1 << self.length, point) is not None:
                raise InputError(
                    f"input {name}: not a point of y² = x³ + ax² + x that [2^{self.length}] kills"
                )
        p, q = points["xp"], points["xq"]
        bottoms = [_x(curve.multiply(1 << self.length - 1, point)) for point in (p, q)]
        if None in bottoms or bottoms[0] == bottoms[1]:
            raise InputError(f"input xq: P and Q are not a basis of the 2^{self.length}-torsion")
        if _x(curve.add(p, q)) == values["xr"]:  # An abscissa leaves the sign of Q open.
            q = curve.subtract(None, q)
        if _x(curve.subtract(p, q)) != values["xr"]:
            raise InputError("input xr: must be x(P − Q)")
        kernel = curve.add(p, curve.multiply(key, q))
        if _x(curve.multiply(1 << self.length - 1, kernel)) == _ORIGIN:
            raise InputError(
                "input key: P + [key]Q lies above (0, 0), which the formulas exclude; "
                "choose a basis in which Q does"
            )


def _x(point: Affine) -> Pair | None:
    return None if point is None else as_pair(abscissa(point))


@cached(16)
def _default_basis(modulus: int, length: int) -> dict[str, Pair]:
    """On y² = x³ + 6x² + x. Q lies above (0, 0), so that no key gives a kernel that does."""
    curve, random = AffineCurve.montgomery((6 % modulus, 0), modulus), Random(0)
    found: dict[Pair, Affine] = {}
    while len(found) < 2:
        point = curve.multiply((modulus + 1) >> length, curve.random_point(random))
        if bottom := _x(curve.multiply(1 << length - 1, point)):
            found[bottom] = point
    q = found.pop(_ORIGIN) if _ORIGIN in found else curve.add(*found.values())
    p = next(iter(found.values()))
    values = curve.a2, *map(abscissa, (p, q, curve.subtract(p, q)))
    return dict(zip(_VARIABLES, map(as_pair, values), strict=True))
