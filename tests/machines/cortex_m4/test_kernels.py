from typing import get_args

import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.machines.cortex_m4.compiler.kernels import field_kernels, product_kernel, square_kernel
from isosim.machines.cortex_m4.compiler.products import METHODS
from isosim.machines.cortex_m4.engine.core import run_kernel
from isosim.machines.cortex_m4.keys import CortexKeys

REFINED = "refined-operand-caching"


def prime_of_shape(words, zero_words):
    """A prime just below R/4 whose successor ends in that many zero words."""
    step = 1 << (32 * zero_words or 1)
    candidate = (1 << (32 * words - 2)) - 5 * step - 1
    while not gmpy2.is_prime(candidate):
        candidate -= step
    return candidate


def check_field(modulus, method, a, b):
    kernels = field_kernels(modulus, method)
    inverse = gmpy2.invert(1 << (32 * kernels["copy"].operand_words), modulus)
    expected = {
        "add": a + b,
        "subtract": a - b,
        "multiply": a * b * inverse,
        "square": a * a * inverse,
        "copy": a,
        "if_zero": 0 if a % modulus else b,
        "if_odd": b if a % 2 and a != modulus else 0,
    }
    for name, kernel in kernels.items():
        value = run_kernel(kernel, (a, b)[: kernel.operands]).value
        assert value < 2 * modulus
        assert value % modulus == expected[name] % modulus, name


@pytest.mark.parametrize("words", range(1, 11))
def test_the_reduction_takes_any_number_of_zero_words(words):
    for zero_words in range(words):
        p = prime_of_shape(words, zero_words)
        for a, b in (2 * p - 1, 2 * p - 1), (p // 3, 2 * p - 2), (0, p):
            check_field(p, REFINED, a, b)


@pytest.mark.parametrize("method", METHODS)
@given(words=st.integers(1, 11), data=st.data())
def test_every_method_gives_the_product(method, words, data):
    p = prime_of_shape(words, data.draw(st.integers(0, words - 1)))
    below_top = st.integers(0, 2 * p - 1).map(lambda gap: 2 * p - 1 - gap)
    check_field(p, method, data.draw(below_top), data.draw(below_top))


@pytest.mark.parametrize("words", range(1, 10))
def test_bare_products_of_all_ones_lose_no_carry(words):
    ones = (1 << 32 * words) - 1
    for method in METHODS:
        assert run_kernel(product_kernel(words, method), (ones, ones)).value == ones**2
    assert run_kernel(square_kernel(words), (ones >> 1,)).value == (ones >> 1) ** 2


def test_the_largest_prime_has_kernels():
    modulus = (1 << 4095) + (3 << 2000) - 1  # The kernels need it odd, not prime.
    check_field(modulus, REFINED, 2 * modulus - 1, modulus // 7)


def test_a_square_makes_each_word_product_once():
    assert run_kernel(square_kernel(14), (1,)).total.products == 14 * 15 // 2


def test_the_reduction_skips_the_zero_words():
    kernel = field_kernels(2**372 * 3**239 - 1, REFINED)["multiply"]
    assert run_kernel(kernel, (1, 1)).sections["reduction"].products == 24 * (24 - 372 // 32)


def test_the_design_key_offers_every_method():
    offered = get_args(CortexKeys.model_fields["multiplication"].annotation)
    assert offered == (*METHODS, "fastest")
