"""A walk with an entrance, in a group so simple that the result has a closed form."""

import pytest

import isosim
from isosim import Call, Variable
from isosim.algorithms.program import Entrance

MODULUS, LENGTH = 2**61 - 1, 9
OUTSIDE, POINT, RIDER, SCALE, KERNEL = map(Variable, ("outside", "point", "rider", "scale", "k"))


def setting(target, value):
    def body(state):
        state[target] = value(state)

    return isosim.routine(f"set_{target.name}")(body)


class Scaling(isosim.Workload):
    """Each map multiplies by a number, so it commutes with doubling as an isogeny does."""

    counted_phases = ("walk",)
    entrance = Entrance(
        multiply=setting(OUTSIDE, lambda state: state[OUTSIDE].twice()),
        gather=setting(POINT, lambda state: state[OUTSIDE]),
        prepare=(Call(setting(SCALE, lambda state: state[POINT] + 1)),),
        convert=(Call(setting(POINT, lambda state: state[POINT] * state[SCALE]), 2),),
    )
    isogeny = isosim.Isogeny(
        degree=2,
        point=(POINT,),
        multiply=setting(POINT, lambda state: state[POINT].twice()),
        derive=setting(KERNEL, lambda state: state[POINT] + 3),
        image=lambda state, point: (point[0] * state[KERNEL],),
    )
    walk = isosim.Walk(isogeny, LENGTH, passengers=((RIDER,),), entrance=entrance)
    program = isosim.Program(MODULUS, (isosim.Task("walk", (walk,), (OUTSIDE, RIDER), (RIDER,)),))

    def inputs(self, given, random):
        return {}

    def perform(self, processor, inputs):
        return processor.run("walk", "walk", {"outside": (5, 0), "rider": (7, 0)}, 0)


class ScalingKeys(isosim.WalkKeys):
    @property
    def problem(self):
        return "scaling"

    def workload(self):
        return Scaling()


@pytest.mark.parametrize(
    "keys",
    [
        {"strategy": "balanced"},
        {"strategy": "isogeny"},
        {"strategy": "multiplication"},
        {"strategy": "machine-aware", "overlap": True},
        {"machine": "carmela"},
    ],
)
def test_every_strategy_maps_what_it_queued_and_no_passenger(keys):
    point, rider = 5 * ((5 << LENGTH - 1) + 1) ** 2, 7
    for height in reversed(range(LENGTH)):
        kernel = (point << height) + 3
        point, rider = point * kernel % MODULUS, rider * kernel % MODULUS
    result = isosim.run(workload=ScalingKeys, **keys)
    assert (result.verified, tuple(result.outputs["rider"])) == (True, (hex(rider), "0x0"))
