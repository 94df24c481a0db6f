"""Every arithmetic path against gmpy2, at each size that the kernel compiles."""

from collections import defaultdict
from itertools import product
from random import Random

import gmpy2
import pytest

from isosim.algorithms.primes import NAMED_PRIMES
from isosim.errors import InputError
from isosim.kernel._native import ARITHMETIC_PATHS
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.models.image import Image, Port
from isosim.models.sequencer import Step, step_format
from isosim.simulator.residues import Residues
from tests.machines.systolic.edge_operands import PORT, Case, edge_cases, image_of, machine_of
from tests.machines.systolic.words import AdderOp, MultiplierOp

LIMBS = [*range(1, 15), 16, 20, 24, 28, 32, 40, 49, 57, 64]
PAIRS = 13  # Full batches of products, and a rest that 8 lanes pad and `adx` takes alone.
RESULTS = 100  # The first of their registers.
NEEDS = {
    "portable": "nothing",
    "adx": "x86-64 with ADX, AVX2 and FMA",
    "avx512": "AVX-512",
    "ifma": "AVX-512 IFMA",
}


def path_or_skip(name):
    reason = f"the kernel's path {name} is not tested: it needs {NEEDS[name]}"
    return pytest.param(name, marks=pytest.mark.skipif(name not in ARITHMETIC_PATHS, reason=reason))


def test_every_path_of_this_processor_is_tested():
    assert {"portable"} <= set(ARITHMETIC_PATHS) <= set(NEEDS)


def core_for(machine):
    """For each pair of registers a sum, a difference and a product, in three rounds.

    The second round takes the first's sum and difference, and the third the second's difference and
    product. So they meet values in the form in which the engine's own operations leave them.
    """
    stages, words = machine.wiring.adder_units[0].stages, {}
    codes = (AdderOp.ADD, AdderOp.REDUCE_SUM), (AdderOp.SUBTRACT, AdderOp.REDUCE_DIFFERENCE)
    cycle = 0
    second_results = RESULTS + 3 * PAIRS
    lefts = [
        *range(0, 2 * PAIRS, 2),
        *range(RESULTS, second_results, 3),
        *range(second_results + 1, second_results + 3 * PAIRS, 3),
    ]
    for pair, left in enumerate(lefts):
        read, out = {"read_0": 1, "address_a": left, "address_b": left + 1}, RESULTS + 3 * pair
        for at, (first, second) in enumerate(codes):
            words[cycle], words[cycle + 2] = read, {"adder_0": first}
            words[cycle + 2 + stages] = {"adder_0": second}
            words[cycle + 2 + 2 * stages] = {"write_0": 1, "address_a": out + at}
            cycle += 4 + 2 * stages
        cycle += (cycle + pair) % 2
        words[cycle], words[cycle + 2] = read, {"multiplier": MultiplierOp.START}
        cycle += 3 + machine.unit.timing.latency
        words[cycle - 1] = {"write_1": 1, "address_b": out + 2}
    words[cycle] = {"multiplier": MultiplierOp.RESET}
    program = tuple(machine.instruction.pack(**words.get(at, {})) for at in range(cycle + 1))
    steps = step_format([Step(0, 1, 0, 0, 1)])
    image = Image(program, (steps.pack(repeat=1, last=1),), steps, {}, {}, 0, 256, {}, ())
    return native_engine(machine, image)


def moduli(limbs, random):
    """(modulus, radix): with and without zero words, and R on and off a limb's end."""
    bits = 64 * limbs - 2
    yield (1 << bits) - 1, 16
    yield (random.getrandbits(bits) | 1 << bits - 1 | 1 << 4) | 15, 4
    half = bits // 2 + 2
    yield (random.getrandbits(bits - half - 21) | 1) * 2**half - 1, 23
    # Limbs of all ones fill the sums of a vector multiplier as far as they can go.
    yield (1 << bits) - (1 << half) - 1, 16


def check_against_gmpy2(p, radix, random):
    machine = SystolicMachine(p, multipliers=2, radix_bits=radix)
    core, r = core_for(machine), 1 << machine.montgomery_bits
    inverse, ones = gmpy2.invert(-p, r), (1 << p.bit_length()) - 1
    edges = [0, 1, p - 1, p, p + 1, 2 * p - 1, ones, ones // 2 + 1, (2**64 - 1) % p]
    pairs = list(product([*edges, random.randrange(2 * p), random.randrange(p)], repeat=2))
    # Their difference is `small`, which narrow limbs hold with a top limb of −1. Its product with
    # their sum is a multiple of R, so no quotient lifts the top column back above zero.
    small = 1 << max(1, p.bit_length() - 110)
    pairs += [((small - 2 * p % small) // 2, 2 * p - (small + 2 * p % small) // 2)]
    random.shuffle(pairs)

    def results(a, b):
        return [(a + b) % (2 * p), (a - b) % (2 * p), (a * b + a * b * inverse % r * p) // r]

    for start in range(0, len(pairs), PAIRS):
        chosen = pairs[start : start + PAIRS]
        for register, value in enumerate(value for pair in chosen for value in pair):
            core.write(register, value)
        core.run(Port(0, 1, 1, {}, {}), key=0)
        for pair, (a, b) in enumerate(chosen):
            first = results(a, b)
            second = results(*first[:2])
            for turn, expected in enumerate([first, second, results(*second[1:])]):
                out = RESULTS + 3 * (turn * PAIRS + pair)
                assert [core.read(out + at) for at in range(3)] == expected


@pytest.fixture(params=[path_or_skip(name) for name in NEEDS])
def _on_each_path(request, monkeypatch):
    monkeypatch.setenv("ISOSIM_ARITHMETIC", request.param)


@pytest.mark.usefixtures("_on_each_path")
@pytest.mark.parametrize("limbs", LIMBS)
def test_results_are_gmpy2s_bit_for_bit(limbs):
    random = Random(limbs)
    for p, radix in moduli(limbs, random):
        check_against_gmpy2(p, radix, random)


@pytest.mark.usefixtures("_on_each_path")
@pytest.mark.parametrize("name", NAMED_PRIMES)
def test_so_are_those_of_the_named_primes_which_have_code_of_their_own(name):
    e2, e3, f = NAMED_PRIMES[name]
    # With the second radix, R is beyond the limbs that hold most of these values.
    for radix in 16, 61:
        check_against_gmpy2(2**e2 * 3**e3 * f - 1, radix, Random(name))


@pytest.mark.usefixtures("_on_each_path")
def test_so_are_those_with_any_number_of_bits_in_the_top_limb_of_a_vector():
    random = Random(52)
    for bits in range(710, 710 + 52):
        check_against_gmpy2(
            (random.getrandbits(bits - 300) | 1 << bits - 301) * 2**300 - 1, 16, random
        )


def test_an_unknown_path_is_refused(monkeypatch):
    monkeypatch.setenv("ISOSIM_ARITHMETIC", "neon")
    with pytest.raises(InputError, match="ISOSIM_ARITHMETIC"):
        core_for(SystolicMachine(431, radix_bits=4))


@pytest.fixture(params=[path_or_skip("portable"), path_or_skip("adx")])
def _on_each_scalar_path(request, monkeypatch):
    """Values with guard bits never go to vector registers."""
    monkeypatch.setenv("ISOSIM_ARITHMETIC", request.param)


def check_guarded(p, form, guard_bits, inverts=False):
    """On a sample of the operands at the edges of their bounds, and on as many of any size."""
    machine, random = (
        machine_of(p, form, guard_bits=guard_bits, inversion_unit=inverts, registers=512),
        Random(p),
    )
    by_opcode = defaultdict(list)
    for case in edge_cases(machine):
        by_opcode[case.opcode].append(case)
    cases = []
    for opcode, own in by_opcode.items():
        cases += [own[-1], *random.choices(own, k=3)]
        for _ in range(3):
            words = (tuple(random.randint(0, most) for most in word) for word in own[-1].operands)
            cases.append(Case(opcode, tuple(words)))
    residues = Residues(p, *machine.unit.reduction)
    expected = [residues.evaluate(opcode, sum(words, ())) for opcode, words, _ in cases]
    run = native_engine(machine, image_of(machine, cases)).run(PORT, 0, trace=True)
    assert [write.value for write in run.writes] == [value for word in expected for value in word]


@pytest.mark.usefixtures("_on_each_scalar_path")
@pytest.mark.parametrize("limbs", [*range(1, 14), 16, 24, 49])
def test_so_are_values_with_guard_bits(limbs):
    # With 3 guard bits, two factors and p need 7 bits more than p. These fill their limbs or not.
    random = Random(limbs)
    for bits in 64 * limbs - 7, 64 * limbs - 30:
        top = 1 << bits - 1
        check_guarded(random.getrandbits(bits) | top | 1, "paired", 3)
        check_guarded(2 * top - 2 ** (bits - 9) - 1, "paired", 3)
        for form in "karatsuba", "paired":
            check_guarded(random.getrandbits(bits) | top | 2 ** (bits // 2) - 1, form, 3)
        check_guarded(2 * top - random.getrandbits(min(70, bits // 3)) * 2 - 1, "lazy sums", 3)


@pytest.mark.usefixtures("_on_each_path")
@pytest.mark.parametrize(
    "p",
    [2**255 - 19, 2**448 - 2**224 - 1, 2**521 - 1, 5 * 2**248 - 1, 2**372 * 3**239 - 1],
    ids=int.bit_length,
)
def test_so_are_they_at_the_primes_of_standards(p):
    for form, guard_bits in ("reduced", 0), ("lazy", 1), ("reduced sums", 0), ("paired", 10):
        check_guarded(p, form, guard_bits, inverts=True)
