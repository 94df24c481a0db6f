import gmpy2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.errors import CheckError
from isosim.machines.word_serial.engine.loops import WordLoops
from isosim.machines.word_serial.keys import simulate_loops
from isosim.machines.word_serial.model.machine import WordSerialMachine

P751 = 2**372 * 3**239 - 1
PRIMES = [2**8 * 3**6 * 7 - 1, 2**62 - 57, 2**127 - 1, 2**224 - 2**96 + 1, 2**216 * 3**137 - 1]


@pytest.mark.parametrize("word_bits", [16, 32, 64])
@given(p=st.sampled_from(PRIMES), drops=st.booleans(), data=st.data())
def test_the_loops_give_gmpy2s_values(word_bits, p, drops, data):
    operand = st.integers(0, 2 * p - 1) | st.sampled_from([0, p, 2 * p - 1])
    a, b = data.draw(operand), data.draw(operand)
    machine = WordSerialMachine(p, word_bits, drops)
    datapath, inverse = WordLoops(machine), gmpy2.invert(1 << machine.montgomery_bits, p)
    product = datapath.multiply(a, b)
    assert product < 2 * p
    assert product % p == a * b * inverse % p
    assert datapath.add(a, b) == (a + b) % (2 * p)
    assert datapath.subtract(a, b) == (a - b) % (2 * p)


@pytest.mark.parametrize(("word_bits", "n", "zeros"), [(16, 48, 23), (32, 24, 11), (64, 12, 5)])
def test_cycles_follow_from_the_loops(word_bits, n, zeros):
    product = n * (2 * n + 3)
    assert simulate_loops(WordSerialMachine(P751, word_bits)) == {
        "add": 2 * n,
        "subtract": 2 * n,
        "multiply": product,
        "square": product,
        "copy": n,
    }
    dropped = simulate_loops(WordSerialMachine(P751, word_bits, True))
    assert dropped["multiply"] == product - n * (zeros + 1)


def test_a_loop_that_gives_a_wrong_value_is_not_charged(monkeypatch):
    monkeypatch.setattr(WordLoops, "add", WordLoops.subtract)
    with pytest.raises(CheckError, match="add"):
        simulate_loops.__wrapped__(WordSerialMachine(P751))
