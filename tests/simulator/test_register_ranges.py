"""Both engines of every machine refuse a value that no register of the hardware could hold."""

from dataclasses import replace

import pytest

from isosim.design.point import resolve
from isosim.errors import HazardError
from tests.support import TOY21

P = 2 ** TOY21["e2"] * 3 ** TOY21["e3"] * TOY21["f"] - 1
TOY = {"workload": "chain", "prime": TOY21, "chain_length": 2}

# For each machine: its design, and the least and the greatest value of a register.
DESIGNS = {
    "systolic": ({**TOY, "radix_bits": 8}, 0, 2 * P - 1),
    "cortex-m4": (TOY, 0, 2 * P - 1),
    "word-serial": (TOY, 0, 2 * P - 1),
    "carmela": ({**TOY, "mac_bits": 64}, -(2**63), 2**63 - 1),
    "fourq": ({"method": "ladder"}, 0, 2**127 - 1),
}

pytestmark = [
    pytest.mark.parametrize("machine", DESIGNS),
    pytest.mark.parametrize("engine", ["native", "simpy"]),
]


def build_of(machine):
    keys, least, greatest = DESIGNS[machine]
    return resolve({"machine": machine, **keys}).build(), least, greatest


def test_a_value_outside_the_range_is_an_overflow(machine, engine):
    build, least, greatest = build_of(machine)
    core = build.engine(engine)
    for value in least, greatest:
        core.write(1, value)
        assert core.read(1) == value
    for value in least - 1, greatest + 1, greatest + 6, 2**5000:
        with pytest.raises(HazardError, match=r"^overflow at cycle 0: register 1 cannot hold"):
            core.write(1, value)
        assert core.read(1) == greatest


def test_a_constant_outside_the_range_is_an_overflow(machine, engine):
    build, _, greatest = build_of(machine)
    image = replace(build.image, constants={**build.image.constants, 1: greatest + 1})
    with pytest.raises(HazardError, match=r"^overflow at cycle 0: register 1 cannot hold"):
        replace(build, image=image).engine(engine)


def test_a_register_that_does_not_exist_is_a_bad_address(machine, engine):
    build, _, _ = build_of(machine)
    with pytest.raises(HazardError, match=r"^bad address at cycle 0: there is no register 9999"):
        build.engine(engine).write(9999, 0)
