"""The group action in time that does not depend on the key.

The method is that of Onuki, Aikawa, Yamazaki and Takagi (ePrint 2019/353). Each degree gets the
same number of isogenies, of which those beyond its exponent are dummies. A round draws two points,
and tries each degree of a batch once. A point lacks the order ℓ once in ℓ tries, so the number of
rounds is random.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from math import comb, prod
from random import Random
from typing import Any

from isosim.algorithms.curves.formulas.sike import from_two_side
from isosim.algorithms.inputs import parse_integer, refuse_unknown_inputs
from isosim.algorithms.program import Branch, Call, Loop, Program, Steps, Task, TaskStep, routine
from isosim.algorithms.state import State, Variable, choose_point
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import CheckError, InputError
from isosim.workloads.csidh.isogeny import KERNEL, KERNEL_Z, isogeny_calls
from isosim.workloads.csidh.points import CURVE, POINTS, U_STEP, U, draw_points, multiply
from isosim.workloads.csidh.validation import is_supersingular

ACTION = "action"
_SIGNS = "signs"
_FAILURE_CHANCE = Fraction(1, 2**64)
"""That a degree is still unfinished when its loop meets the bound."""
_WHY_PUBLIC = "on either side, a random point lacks the order ℓ once in ℓ tries, whatever the key"

_A = Variable("a", degree=1)
_UNFINISHED, _GAVE_UP = Variable("unfinished", degree=1), Variable("gave_up", degree=1)


@dataclass(frozen=True)
class GroupAction(Workload):
    """Acts on a curve with a key, which has one exponent for each of the `degrees`."""

    degrees: tuple[int, ...]
    exponent_bound: int
    batches: tuple[tuple[int, ...], ...]
    """The degrees that share their points, each batch in the order in which they are tried."""

    counted_phases = (ACTION,)
    varies = True
    notes = (
        "The host does this uncounted: it checks that the curve is supersingular, splits the "
        "exponents into sign and size, and draws two random numbers.",
    )

    @property
    def modulus(self) -> int:
        """The prime p."""
        return 4 * prod(self.degrees) - 1

    @property
    @cached(16)
    def program(self) -> Program:
        """One task, with a loop for each batch."""
        batches = (step for batch in self.batches for step in _batch_steps(self, batch))
        task = Task(
            ACTION,
            steps=(Call(_start), *batches, Call(_to_affine)),
            inputs=(_A, U, U_STEP, *map(_exponent, self.degrees)),
            outputs=(_A, _GAVE_UP),
            scalars={_SIGNS: len(self.degrees)},
            public=(_A.name, U.name, U_STEP.name),
        )
        return Program(self.modulus, (task,))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """Without `a`, the curve is y² = x³ + x, which makes the action a key generation."""
        refuse_unknown_inputs(given, ("key", _A.name, U.name, U_STEP.name))
        bound, modulus = self.exponent_bound, self.modulus
        drawn = {name: random.randrange(1, modulus) for name in (U.name, U_STEP.name)}
        key = given.get("key", [random.randint(-bound, bound) for _ in self.degrees])
        inputs: dict[str, Any] = {"key": self._exponents(key)}
        for name, default in ({_A.name: 0} | drawn).items():
            inputs[name] = value = parse_integer(name, given.get(name, default))
            least = int(name == U_STEP.name)
            if not least <= value < modulus:
                raise InputError(f"input {name}: expected an integer from {least} to p − 1")
        a = inputs[_A.name]
        if a in (2, modulus - 2):
            raise InputError("input a: the curve is singular, as a is 2 or −2")
        if not is_supersingular(a, self.degrees):
            raise InputError(
                "input a: the curve is not supersingular, so it is no CSIDH public key"
            )
        return inputs

    def _exponents(self, key: object) -> tuple[int, ...]:
        if not isinstance(key, list | tuple) or len(key) != len(self.degrees):
            raise InputError(
                f"input key: expected a list of {len(self.degrees)} exponents, one for each degree"
            )
        exponents = tuple(parse_integer("key", exponent) for exponent in key)
        for degree, exponent in zip(self.degrees, exponents, strict=True):
            if abs(exponent) > self.exponent_bound:
                raise InputError(
                    f"input key: the exponent of {degree} is {exponent}, and exponent_bound "
                    f"allows −{self.exponent_bound} to {self.exponent_bound}"
                )
        return exponents

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """The signs go into the key register, and each exponent's size into a register."""
        key = inputs["key"]
        values = {name: (inputs[name], 0) for name in (_A.name, U.name, U_STEP.name)}
        for degree, exponent in zip(self.degrees, key, strict=True):
            values[_exponent(degree).name] = abs(exponent), 0
        signs = sum((exponent < 0) << position for position, exponent in enumerate(key))
        outputs = runner.run(ACTION, ACTION, values, signs)
        if any(outputs[_GAVE_UP.name]):
            raise CheckError("a loop met its bound before all isogenies were found; try another u")
        return {"result": outputs[_A.name][0]}


def _exponent(degree: int) -> Variable:
    return Variable(f"exponent.{degree}", degree=1)


def _batch_steps(action: GroupAction, batch: tuple[int, ...]) -> Steps:
    """Rounds, until each degree of the batch has had its isogenies."""
    counters = [Variable(f"left.{position}", degree=1) for position in range(len(batch))]

    @routine("batch_start")
    def start(state: State) -> None:
        state[_UNFINISHED] = state.constant(1)
        for counter in counters:
            state[counter] = state.constant(action.exponent_bound)

    @routine("round_end")
    def end(state: State) -> None:
        finished = state.constant(1)
        for counter in counters:
            finished = state[counter].if_zero(finished)
        state[_UNFINISHED] = 1 - finished

    steps: list[TaskStep] = [
        *draw_points(action.modulus),
        *multiply(POINTS, prod(action.degrees) // prod(batch)),
    ]
    for position, (degree, counter) in enumerate(zip(batch, counters, strict=True)):
        later = prod(batch[position + 1 :])
        attempt: Steps = (
            Call(_pick_side, index=action.degrees.index(degree), key_step=1, scalar=_SIGNS),
            *multiply((KERNEL,), later),
            Branch(
                KERNEL_Z,
                then=tuple(isogeny_calls(degree, _exponent(degree), counter)),
                public_because=_WHY_PUBLIC,
            ),
        )
        steps.append(Branch(counter, then=attempt))
        if later > 1:  # Whatever happened, neither point's order has this factor afterwards.
            steps += multiply(POINTS, degree)
    bound = _most_rounds(min(batch), action.exponent_bound)
    return Call(start), Loop(_UNFINISHED, (*steps, Call(end)), bound), Call(_note_giving_up)


def _most_rounds(degree: int, successes: int) -> int:
    """The fewest that leave a chance below `_FAILURE_CHANCE` of too few points of that order."""

    def chance_of_too_few(rounds: int) -> Fraction:
        ways = sum(comb(rounds, found) * (degree - 1) ** found for found in range(successes))
        return Fraction(ways, degree**rounds)

    return next(n for n in count(successes) if chance_of_too_few(n) < _FAILURE_CHANCE)


@routine("action_start")
def _start(state: State) -> None:
    state.store(CURVE, (state[_A] + 2, state.constant(4)))
    state[_GAVE_UP] = state.constant(0)


@routine("pick_side")
def _pick_side(state: State) -> None:
    state.store(KERNEL, state.point(choose_point(POINTS, "key")))


@routine("batch_end")
def _note_giving_up(state: State) -> None:
    state[_GAVE_UP] = state[_UNFINISHED].select(1, state[_GAVE_UP])


@routine("to_affine")
def _to_affine(state: State) -> None:
    a, c = from_two_side(state.load(CURVE))
    state[_A] = a * c.invert()
