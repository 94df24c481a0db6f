from dataclasses import replace

import pytest

import isosim
from isosim.algorithms.curves.formula_check import check_formulas
from isosim.algorithms.curves.formula_set import FORMULAS
from isosim.algorithms.element import Point
from tests.support import TOY21

SIKE = FORMULAS["sike"]


def flipped(point):
    return Point(-point.x, point.z)


FAULTS = {
    "multiply": lambda side: lambda point, curve: flipped(side.multiply(point, curve)),
    "derive": lambda side: lambda point: side.derive(Point(point.x + 1, point.z)),
    "image": lambda side: lambda point, kept: flipped(side.image(point, kept)),
    "to_coefficients": lambda side: lambda curve: curve,
    "kept": lambda side: side.kept + 1,
    "degree": lambda side: 5,
}


@pytest.mark.parametrize("name", FORMULAS.names())
def test_a_copy_of_a_built_in_passes_and_takes_the_same_cycles(name):
    keys = {"prime": TOY21, "radix_bits": 8}
    copy = isosim.run(formulas=replace(FORMULAS[name]), **keys)
    assert copy.cycles == isosim.run(formulas=name, **keys).cycles


@pytest.mark.parametrize("part", FAULTS)
@pytest.mark.parametrize("name", ["four", "three"])
def test_a_planted_fault_is_named(name, part):
    side = getattr(SIKE, name)
    wrong = replace(SIKE, **{name: replace(side, **{part: FAULTS[part](side)})})
    with pytest.raises(isosim.CheckError, match=f"in mine, {name}.{part}"):
        check_formulas("mine", wrong)


def test_a_run_that_goes_wrong_only_at_its_second_step_is_caught():
    shallow = FORMULAS["shallow"]

    def multiply(point, carried):
        return shallow.four.run.multiply(point, carried)[0], carried

    four = replace(shallow.four, run=replace(shallow.four.run, multiply=multiply))
    with pytest.raises(isosim.CheckError, match=r"four\.run\.multiply"):
        check_formulas("mine", replace(shallow, four=four))


def test_a_formula_that_holds_only_for_affine_points_is_caught():
    def multiply(point, curve):
        return SIKE.three.multiply(Point(point.x, point.x.constant(1)), curve)

    with pytest.raises(isosim.CheckError, match="multiply"):
        check_formulas("mine", replace(SIKE, three=replace(SIKE.three, multiply=multiply)))


def test_a_ladder_that_drops_the_top_bit_is_caught_although_the_plain_evaluation_agrees():
    def ladder(bits, randomize):
        return SIKE.three_point_ladder(max(1, bits - 1), randomize)

    wrong = replace(SIKE, three_point_ladder=ladder)
    with pytest.raises(isosim.CheckError, match="three_point_ladder"):
        isosim.run(workload="chain", prime=TOY21, radix_bits=8, formulas=wrong)
