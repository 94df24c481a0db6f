import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.algorithms.addition_chains import CHAINS, shallow_chain, short_chain, window_chain
from isosim.algorithms.primes import Prime

P751 = Prime(372, 239).value


def exponent_and_depth(chain):
    exponents, depths = [0, 1], [0, 0]
    for left, right in chain:
        exponents.append(exponents[left] + exponents[right])
        depths.append(1 + max(depths[left], depths[right]))
    return exponents[-1], depths[-1]


@pytest.mark.parametrize("name", CHAINS)
def test_a_chain_reaches_every_small_exponent(name):
    for exponent in range(1, 300):
        assert exponent_and_depth(CHAINS[name](exponent))[0] == exponent


@pytest.mark.parametrize("name", CHAINS)
@given(st.integers(1, 2**200), st.integers(0, 100))
def test_a_chain_reaches_exponents_that_end_in_a_run_of_ones(name, high, ones):
    exponent = (high + 1 << ones) - 1
    assert exponent_and_depth(CHAINS[name](exponent))[0] == exponent


def test_the_window_takes_five_products_for_each_four_bits():
    assert len(window_chain(P751 - 2)) == 14 + 5 * 187


def test_short_has_a_tenth_fewer_products_at_p751():
    assert len(short_chain(P751 - 2)) < 0.91 * len(window_chain(P751 - 2))


def test_shallow_is_within_two_products_of_the_least_depth():
    chain = shallow_chain(P751 - 2)
    exponent, depth = exponent_and_depth(chain)
    assert exponent == P751 - 2
    assert depth <= 751 + 2
    assert len(chain) <= len(window_chain(P751 - 2))
