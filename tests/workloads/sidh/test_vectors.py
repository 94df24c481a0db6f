import pytest

import isosim
from tests.support import FOLDING_CORES, SIDH_VECTORS, long, sidh_cases, slow

LARGE = "p610", "p751", "p1019", "p1533"


def radix_for(prime):
    return min(16, prime["e2"])


@pytest.mark.parametrize("name", [slow(name) if name in LARGE else name for name in SIDH_VECTORS])
@pytest.mark.parametrize("formulas", ["cln16", "sike", "shallower"])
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


@pytest.mark.parametrize("core", FOLDING_CORES)
@pytest.mark.parametrize(
    "name",
    [
        name if name == "toy21" else (slow if name == "p434" else long)(name)
        for name in SIDH_VECTORS
    ],
)
def test_so_it_does_on_a_folding_core(name, core):
    for prime, inputs, outputs in sidh_cases(name):
        assert isosim.run(prime=prime, inputs=inputs, **FOLDING_CORES[core]).outputs == outputs


@pytest.mark.parametrize(
    "name", ["toy21", slow("toy128"), long("p503"), long("p751"), long("p1533")]
)
def test_simpy_agrees_with_the_native_engine(name):
    prime, inputs, outputs = next(sidh_cases(name))
    native, simpy = (
        isosim.run(prime=prime, radix_bits=radix_for(prime), inputs=inputs, engine=engine)
        for engine in ("native", "simpy")
    )
    assert simpy.outputs == outputs
    assert (simpy.phases, simpy.routines) == (native.phases, native.routines)
