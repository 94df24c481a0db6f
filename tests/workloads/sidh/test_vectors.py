import pytest

import isosim
from tests.support import SIDH_VECTORS, sidh_cases


def radix_for(prime):
    return min(16, prime["e2"])


@pytest.mark.parametrize("name", SIDH_VECTORS)
@pytest.mark.parametrize("formulas", ["cln16", "sike"])
def test_every_vector_passes_in_the_same_cycles(name, formulas):
    cycles = set()
    for prime, inputs, outputs in sidh_cases(name):
        result = isosim.run(
            prime=prime, radix_bits=radix_for(prime), formulas=formulas, inputs=inputs
        )
        assert result.outputs == outputs
        assert result.verified
        cycles.add(tuple(result.phases.items()))
    assert len(cycles) == 1


@pytest.mark.parametrize(
    "name",
    [
        "toy21",
        "toy128",
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("p503", "p751", "p1533")),
    ],
)
def test_simpy_agrees_with_the_native_engine(name):
    prime, inputs, outputs = next(sidh_cases(name))
    native, simpy = (
        isosim.run(prime=prime, radix_bits=radix_for(prime), inputs=inputs, engine=engine)
        for engine in ("native", "simpy")
    )
    assert simpy.outputs == outputs
    assert (simpy.phases, simpy.routines) == (native.phases, native.routines)
