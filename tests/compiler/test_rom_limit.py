"""Under `rom_limit_kbit` a program gets smaller, and computes the same."""

import re
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import pytest

import isosim
from isosim.algorithms.addition_chains import CHAINS
from isosim.algorithms.graph import Op
from isosim.algorithms.plain import PlainRunner
from isosim.algorithms.program import Routine
from isosim.compiler.rom_limit.pieces import BASE, cut
from isosim.compiler.rom_limit.powers import Looping, with_looped_powers
from isosim.design.point import resolve
from isosim.experiments.evaluation.evaluating import execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.models.strategy_rom import strategy_rom
from tests.front_ends import check_front_ends
from tests.steered import PAIR, SCALARS, VALUES, WIDE, Steered, SteeredKeys, walk
from tests.support import TOY128, long, slow

SIDH = {"prime": TOY128, "multipliers": 4, "registers": "auto"}
WORDS = {"multiplier": "folding", "word": "fp2", "read_ports": 2, "write_ports": 1}
FLAG = isosim.Variable("flag", 1)


@pytest.mark.parametrize("squarings", [1, 4, 16])
@pytest.mark.parametrize("chain", CHAINS)
def test_the_pieces_give_the_power_from_what_they_store(chain, squarings):
    random = Random(0)
    special = 2**16, 2**89 - 1, 5 * 2**246 - 1, 2**255 - 21, 2**64 + 1
    for exponent in (*special, *(random.getrandbits(bits) | 1 << bits for bits in range(16, 99))):
        runs, result = cut(CHAINS[chain](exponent), squarings)
        stored = {BASE: 1}  # Each value is known by its exponent.
        for piece in (piece for piece, repeat in runs for _ in range(repeat)):
            values = dict(stored)
            for target, factors in piece.assignments:
                values[target] = sum(values[factor] for factor in factors)
            stored |= {number: values[number] for number in piece.stored}
        assert stored[result] == exponent


def with_powers(seed, picked=None):
    """Powers and inversions in both fields: side by side, in a row, and beside other work."""

    def body(state):
        random = Random(seed)
        exponents = [random.getrandbits(24) | 1 << 20 for _ in range(2)]
        values = [*state.load(VALUES), state[WIDE], state[picked or VALUES[0]]]
        for _ in range(random.randint(4, 9)):
            a, b = random.choices(values, k=2)
            exponent = random.choice(exponents)
            forms = (
                lambda a, b, e: a**e + b**e,
                lambda a, b, e: (a * b + 3) ** e,
                lambda a, b, e: a.invert() - b,
                lambda a, b, e: a.real.plus_i_times(b.real).after(b).invert(),
                lambda a, b, e: a.real.is_odd().select(a.square(), b**5) + b.imaginary,
            )
            values.append(random.choice(forms)(a, b, exponent))
        state[WIDE] = values[-1] + values[-2] * state[WIDE]
        state[picked or VALUES[0]] = values[-3].real + 1
        state[VALUES[1]], state[VALUES[2]] = state[VALUES[2]], state[VALUES[1]] + values[-4].real
        state[FLAG] = values[-1].real.is_odd()

    return Routine(f"powers_{seed}", body)


@cache
def powers_program(modulus, seed):
    """They are repeated, keyed, indexed, in a loop and in a branch, and on both sides of a walk."""
    random, ports = Random(seed), (*VALUES, *PAIR, WIDE)
    plain = with_powers(seed)
    keyed = with_powers(seed + 100, isosim.choose(PAIR, "key"))
    table = tuple(isosim.Variable(f"table.{at}", 1) for at in range(2))
    indexed = with_powers(seed + 200, isosim.choose(table, "index"))
    steps = (
        isosim.Call(Routine("fill", lambda state: state.store(table, state.load(PAIR)))),
        isosim.Call(plain, repeat=2),
        *walk(random),
        isosim.Call(keyed, repeat=3, index=3, key_step=-1, scalar="second"),
        isosim.Loop(FLAG, (isosim.Call(indexed, index=1),), bound=2),
        isosim.Branch(FLAG, (isosim.Call(plain),), (isosim.Call(indexed, index=0),)),
        isosim.Call(plain, repeat=5),
    )
    task = isosim.Task("task", steps, ports, (*ports, *table), scalars=SCALARS)
    return isosim.Program(modulus, (task,))


@dataclass(frozen=True)
class Powers(Steered):
    @property
    def program(self):
        return powers_program(self.modulus, self.seed)


class PowersKeys(SteeredKeys):
    def workload(self):
        return Powers(2**89 - 1, self.formula_seed)


def powers(seed):
    return {"workload": PowersKeys, "formula_seed": seed}


@pytest.mark.parametrize("seed", range(12))
def test_a_program_with_looped_powers_evaluates_the_same(seed):
    workload = Powers(2**31 - 1, seed)
    looping = Looping(list(CHAINS.values())[seed % 3], (1, 4)[seed % 2], inversions=seed % 4 > 0)
    looped = with_looped_powers(workload.program, looping)
    assert len(looped.tasks[0].steps) > len(workload.program.tasks[0].steps)
    for inputs in (draw_inputs(workload, {}, draw) for draw in range(3)):
        before, after = (PlainRunner(program) for program in (workload.program, looped))
        assert workload.perform(after, inputs) == workload.perform(before, inputs)


def test_equal_powers_stay_side_by_side_and_a_unit_keeps_its_inversions():
    x, y, z, _ = VALUES

    def body(state):
        state.store((x, y, z), (state[x] ** 2**40, state[y] ** 2**40, state[z].invert()))

    task = isosim.Task("task", (isosim.Call(Routine("both", body)),), (x, y, z), (x, y, z))
    looping = Looping(CHAINS["short"], 4, inversions=False)
    _, loop, end = with_looped_powers(isosim.Program(2**31 - 1, (task,)), looping).tasks[0].calls
    assert (loop.repeat, loop.routine.graph.count(Op.SQUARE)) == (10, 2 * 4)
    assert end.routine.graph.count(Op.INVERT) == 1


def least_kbit(keys):
    with pytest.raises(isosim.InfeasibleError, match=r"rom_limit_kbit: .* needs") as refused:
        resolve(keys | {"rom_limit_kbit": 1}).build()
    return int(re.search(r"needs (\d+)", str(refused.value))[1])


def smallest(keys):
    return keys | {"rom_limit_kbit": least_kbit(keys)}


@pytest.mark.parametrize(
    "keys",
    [
        slow(powers(0)),
        slow(powers(1) | {"inversion_unit": True, "overlap": True}),
        powers(3) | WORDS,
        slow(powers(4) | {"multiplier": "folding", "guard_bits": 2, "forwarding": True}),
        slow(powers(2) | {"preset": "optimized", "search_steps": 1000, "read_ports": 3}),
    ],
)
def test_both_engines_run_the_smallest_program(keys):
    design = resolve(smallest(keys))
    workload, build = design.workload.workload(), design.build()
    assert any(name.startswith("power_") for name in build.image.routines)
    inputs = draw_inputs(workload, {}, 0)
    native, simpy = (execute(workload, build, inputs, one, True) for one in ("native", "simpy"))
    assert native.verified
    assert native.host.transactions == simpy.host.transactions


@pytest.mark.parametrize("keys", [SIDH, slow(SIDH | {"overlap": True, "scheduler": "list"})])
def test_every_limit_from_the_named_one_up_is_kept(keys):
    free, least = isosim.run(**keys), least_kbit(keys)
    assert 1000 * least < 0.7 * free.rom_bits
    with pytest.raises(isosim.InfeasibleError, match=f"needs {least}, not {least - 1}"):
        isosim.run(**keys, rom_limit_kbit=least - 1)
    limits = [least + (free.rom_bits // 1000 - least) * part // 4 for part in range(5)]
    results = [isosim.run(**keys, rom_limit_kbit=limit) for limit in limits]
    for limit, result in zip(limits, results, strict=True):
        assert (result.verified, result.rom_bits <= 1000 * limit) == (True, True)
    assert results[0].cycles > results[-1].cycles == free.cycles


@pytest.mark.slow
def test_sqisign_fits_300_kbit_for_at_most_5_percent_more_cycles():
    keys = WORDS | {"preset": "optimized", "workload": "sqisign", "registers": "auto"}
    keys |= {"multiplier_interval": 2, "karatsuba_levels": 1}
    free, small = isosim.run(**keys), isosim.run(**keys, rom_limit_kbit=300)
    assert (small.verified, small.outputs) == (True, {"valid": True})
    assert small.rom_bits <= 300_000
    assert small.cycles <= 1.05 * free.cycles
    assert small.ram_bits <= free.ram_bits
    assert isosim.run(**smallest(keys)).outputs == {"valid": True}


def test_a_limit_that_the_program_meets_changes_nothing():
    free = resolve(SIDH).build()
    roomy = resolve(SIDH | {"rom_limit_kbit": free.rom_bits() // 1000 + 1}).build()
    assert roomy.image == free.image
    assert "rom_limit_kbit" not in resolve(SIDH | {"rom_limit_kbit": "none"}).as_dict()


def test_the_powers_variables_take_the_queues_registers():
    free, small = resolve(SIDH).build().image, resolve(smallest(SIDH)).build().image
    assert small.register_names == free.register_names


def test_a_call_table_holds_every_step():
    image = resolve(SIDH).build().image
    whole, short = strategy_rom(image), strategy_rom(replace(image, is_packed=True))
    for word, stored in zip(whole.words, short.stored, strict=True):
        index, row = short.stored_format.unpack(stored).values()
        fields = short.table.format.unpack(short.table.rows[row]) | {"index": index}
        assert fields == whole.format.unpack(word)
    assert short.bits < whole.bits / 2


@pytest.mark.parametrize("keys", [long({"multipliers": 2}), slow(WORDS)], ids=["arrays", "words"])
def test_the_verilog_runs_the_smallest_program_and_a_wrong_row_is_caught(keys, tmp_path):
    isosim.export({"design": smallest(powers(0) | keys)}, out=tmp_path)
    check_front_ends(tmp_path)
    assert isosim.cosim(tmp_path).difference is None
    (top,) = (path for path in (tmp_path / "rtl").iterdir() if "call_row" in path.read_text())
    exchanged = {"1": "2", "2": "1"}
    rows = r"(?<='d)[12](?=: call_row)"
    top.write_text(re.sub(rows, lambda row: exchanged[row[0]], top.read_text()))
    assert isosim.cosim(tmp_path).difference is not None
