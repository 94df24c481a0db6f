"""The register file's rules, exactly on time and one cycle off, and what its keys cost and gain."""

import pytest

import isosim
from isosim.compiler.driver import Compilation
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.experiments.calibration import sources
from isosim.experiments.calibration.samples import observe
from isosim.experiments.exports.export_record import read_record
from isosim.experiments.results.measurements import KeptMeasurement
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from tests.machines.systolic.words import FIRST_WORD, PORT, AdderOp, MultiplierOp, image_of
from tests.support import TOY21, TOY128

P = 2**62 * 3**40 * 5 - 1
VALUES = {register: 10 + register for register in range(8)}
SUM, PRODUCT = 2, 16
SCRATCH = 256  # The first register that holds nothing until it is written.

engines = pytest.mark.parametrize("engine", [native_engine, SystolicReference])


def core(**keys):
    keys = {"multiplier": "pipelined", "multiplier_interval": 3, "registers": 300, **keys}
    return SystolicMachine(P, **{"adders": 2, **keys})


def addition(read, left=0, right=1, result=SCRATCH, unit=0, latency=2, early=0):
    """On a pair of adders. `early` moves all but the read."""
    left_port, right_port = ("ab", "cd")[unit]
    yield read, {f"read_{unit}": 1, f"address_{left_port}": left, f"address_{right_port}": right}
    yield read + latency - early, {f"adder_{unit}": AdderOp.ADD}
    yield read + latency - early + SUM, {f"write_{unit}": 1, f"target_{unit}": result}


def on_one_port(gap=1, start=3):
    yield 0, {"read_0": 1, "address_a": 5}
    yield gap, {"read_0": 1, "address_a": 2}
    yield start, {"adder_0": AdderOp.SUBTRACT}
    yield start + SUM, {"write_0": 1, "target_0": SCRATCH}


def dependent(distance, latency=2):
    """The second addition doubles the first one's sum."""
    yield from addition(0, latency=latency)
    yield from addition(distance, SCRATCH, SCRATCH, SCRATCH + 1, latency=latency)


def overwritten(distance):
    """Register 2 is read so many cycles before the first sum replaces it."""
    yield from addition(0, result=2)
    yield from addition(2 + SUM - distance, 2, 3)


def side_by_side(left=2, right=3, result=SCRATCH + 1, later=0):
    yield from addition(0)
    yield from addition(later, left, right, result, unit=1)


def on_a_lone_second_adder(reduction=3):
    yield 0, {"read_1": 1, "address_c": 2, "address_d": 3}
    yield 2, {"adder_1": AdderOp.ADD}
    yield reduction, {"adder_1": AdderOp.REDUCE_SUM}
    yield 4, {"write_1": 1, "target_1": SCRATCH}


def on_an_array(start, latency):
    yield start - latency, {"read_1": 1, "address_c": 0, "address_d": 0}
    yield start, {"multiplier": MultiplierOp.START}
    yield start + 40, {"write_1": 1, "target_1": SCRATCH}


def run(engine, machine, actions):
    ran = engine(machine, image_of(machine, list(actions), VALUES))
    ran.run(PORT, key=0)
    return ran


BANKED = core(adders=4, register_banks=2)
ARRAY = SystolicMachine(P, 2, adders=2, read_latency=3, registers=300)
ON_TIME = {
    **{f"latency {n}": (core(read_latency=n), addition(0, latency=n), [21]) for n in (1, 3, 8)},
    "one port": (core(read_ports=1), on_one_port(), [3]),
    "through the file": (core(), dependent(2 + SUM + 1), [21, 42]),
    **{
        f"forwarded at {n}": (
            core(forwarding=True, read_latency=n),
            dependent(SUM + 1, n),
            [21, 42],
        )
        for n in (1, 2, 4)
    },
    "read before it is replaced": (core(forwarding=True), overwritten(2), [25]),
    "replaced on its way": (core(forwarding=True), overwritten(1), [34]),
    "two sums at once": (core(adders=4), side_by_side(), [21, 25]),
    "a lone second adder": (core(adders=3), on_a_lone_second_adder(), [25]),
    "other banks": (BANKED, side_by_side(3, 2), [21, 25]),
    "the same register": (BANKED, side_by_side(0, 1), [21, 21]),
    "the same bank a cycle later": (BANKED, side_by_side(2, 3, SCRATCH + 1, later=1), [21, 25]),
    "the parity of an odd latency": (ARRAY, on_an_array(3, latency=3), []),
}
BROKEN = {
    **{
        f"latency {n}": (core(read_latency=n), addition(0, latency=n, early=1), "early read", n - 1)
        for n in (1, 3, 8)
    },
    "one port, an early start": (core(read_ports=1), on_one_port(start=2), "early read", 2),
    "one port, a late right operand": (core(read_ports=1), on_one_port(2, 4), "early read", 4),
    "through the file": (core(), dependent(2 + SUM), "port clash", 2 + SUM),
    **{
        f"forwarded at {n}": (
            core(forwarding=True, read_latency=n),
            dependent(SUM, n),
            "unwritten register",
            SUM + n,
        )
        for n in (1, 2, 4)
    },
    "a forwarded read of nothing, before a write of nothing": (
        core(forwarding=True),
        [(0, {"read_0": 1, "address_a": SCRATCH}), (6, {"write_0": 1})],
        "unwritten register",
        2,
    ),
    "two forwarded reads of nothing, the earlier on the later port": (
        core(forwarding=True, read_latency=4),
        [
            (0, {"read_1": 1, "address_c": SCRATCH}),
            (1, {"read_0": 1, "address_a": SCRATCH}),
            (20, {}),
        ],
        "unwritten register",
        4,
    ),
    "two sums into one register": (core(adders=4), side_by_side(result=SCRATCH), "port clash", 4),
    "an early reduction": (core(adders=3), on_a_lone_second_adder(5), "early read", 4),
    "left operands in one bank": (BANKED, side_by_side(2, 2), "bank clash", 0),
    "right operands in one bank": (BANKED, side_by_side(3, 3), "bank clash", 0),
    "results in one bank": (BANKED, side_by_side(3, 2, SCRATCH + 2), "bank clash", 4),
    "the parity of an odd latency": (ARRAY, on_an_array(4, latency=3), "wrong parity", 4),
    "no such source": (
        core(write_ports=1, inversion_unit=True),
        [(0, {"write_0": 1, "source_0": 3})],
        "bad instruction",
        0,
    ),
}
ON_TIME, BROKEN = (
    {name: (machine, list(actions), *rest) for name, (machine, actions, *rest) in cases.items()}
    for cases in (ON_TIME, BROKEN)
)


@engines
@pytest.mark.parametrize("name", ON_TIME)
def test_on_time_it_gives_the_sums(engine, name):
    machine, actions, sums = ON_TIME[name]
    ran = run(engine, machine, actions)
    assert ran.read(SCRATCH) is not None
    assert [ran.read(SCRATCH + at) for at in range(len(sums))] == sums


@engines
@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_rule_is_named_with_its_cycle(engine, name):
    machine, actions, kind, cycle = BROKEN[name]
    with pytest.raises(HazardError) as caught:
        run(engine, machine, actions)
    assert (caught.value.kind, caught.value.cycle) == (kind, FIRST_WORD + cycle)


RELEASED_WORDS = {
    1: "address_a address_b write_0 write_1 read_0 adder_0 multiplier indexed_a",
    2: "address_a address_b write_0 write_1 read_0 adder_0 multiplier indexed_a read_1 address_c "
    "address_d indexed_c target_0 indexed_target_0 target_1",
}


@pytest.mark.parametrize(("adders", "bits"), [(1, 26), (2, 60)])
def test_the_words_that_exports_hold_keep_their_layout(adders, bits):
    word = core(adders=adders, registers=256, inversion_unit=True).instruction
    assert " ".join(word.fields) == f"{RELEASED_WORDS[adders]} inverter source_1 stall"
    assert word.width == bits + 2


FAST = {"prime": TOY128, "multiplier": "pipelined", "scheduler": "list", "adders": 2}


@pytest.mark.parametrize("adders", [1, 2, 4])
@pytest.mark.parametrize(
    "job", [{"workload": "x25519"}, {"workload": "chain", "prime": TOY128}], ids=["x25519", "chain"]
)
def test_an_odd_read_port_never_slows_a_core(job, adders):
    keys = {**job, "multiplier": "pipelined", "scheduler": "list", "adders": adders}
    for odd in (3, 5):
        fewer, more = (isosim.run(**keys, read_ports=ports).cycles for ports in (odd - 1, odd))
        assert more <= fewer


def test_an_odd_port_that_would_slow_the_core_is_not_built(tmp_path):
    keys = {"workload": "x25519", "multiplier": "pipelined", "registers": "auto"}
    written = isosim.export({"design": keys | {"read_ports": 3}}, out=tmp_path)
    assert written.result.area == isosim.run(**keys, read_ports=2).area
    assert any(note.startswith("read_ports: 2 of 3 are built") for note in written.result.notes)
    assert ".READS(2)" in (tmp_path / "rtl/isogeny_core.sv").read_text()
    assert read_record(tmp_path).image.settled_keys == {"read_ports": 2}


def test_an_export_that_has_the_odd_port_is_compared_and_fitted_as_it_is(tmp_path, monkeypatch):
    """The releases always built it."""
    keys = {"workload": "x25519", "multiplier": "pipelined", "read_ports": 3, "device": "osu018"}
    with monkeypatch.context() as patch:
        patch.setattr(Compilation, "planned_cycles", lambda _: [0])
        exported = isosim.export({"design": keys}, out=tmp_path).result
    compared = isosim.compare(tmp_path, {"design": keys})
    assert (compared.a.cycles, compared.a.area) == (exported.cycles, exported.area)
    assert compared.b.cycles < compared.a.cycles
    measured = KeptMeasurement(1, "", "synthesised", "Yosys", {"kge": 1.0})
    monkeypatch.setattr(sources, "kept_measurement", lambda *_: measured)
    ((sample, *_),) = observe(sources.read_source(tmp_path))
    assert sample.structure.parameters["read_ports"] == 3


def test_each_port_forwarding_and_a_shorter_read_save_cycles():
    steps = [
        {"read_ports": 1, "write_ports": 1, "read_latency": 3},
        *({"read_ports": 2}, {"read_ports": 3}, {"read_ports": 4}, {"write_ports": 2}),
        *({"read_latency": 2}, {"forwarding": True}),
        {"adders": 4, "read_ports": 6, "write_ports": 3},
    ]
    keys, cycles = dict(FAST), []
    for step in steps:
        keys |= step
        cycles.append(isosim.run(**keys).cycles)
    assert cycles == sorted(set(cycles), reverse=True)


def test_banks_halve_the_rams_for_few_cycles():
    copies, banks = (isosim.run(**FAST, register_banks=count) for count in (1, 2))
    assert banks.components["register file"].brams == copies.components["register file"].brams / 2
    assert copies.cycles <= banks.cycles <= 1.1 * copies.cycles


@pytest.mark.parametrize(("memory", "grows"), [("lut", "luts"), ("flip-flops", "ffs")])
def test_another_memory_trades_block_ram_for_logic_and_keeps_the_cycles(memory, grows):
    block, other = (isosim.run(prime=TOY128, register_memory=kind) for kind in ("block", memory))
    assert (other.cycles, other.components["register file"].brams) == (block.cycles, 0)
    assert getattr(other.area, grows) > getattr(block.area, grows) + 1000
    assert "register_memory" in other.outside_fit


def test_what_has_no_work_is_not_built_and_the_result_says_so():
    asked = isosim.run(**{**FAST, "adders": 4}, read_ports=2, write_ports=3)
    built = isosim.run(**FAST, read_ports=2, write_ports=2)
    assert (asked.cycles, asked.area) == (built.cycles, built.area)
    assert [note.partition(" are built")[0] for note in asked.notes if "are built" in note] == [
        *("write_ports: 2 of 3", "adders: 2 of 4")
    ]


def test_the_new_keys_at_their_defaults_change_no_id():
    defaults = resolve({}).machine.added_defaults()
    assert {"read_ports", "forwarding", "cores"} <= defaults.keys()
    assert resolve(defaults).id == resolve({}).id != resolve({"read_latency": 3}).id


def test_a_sweep_shows_the_default_of_a_new_key_that_it_varies(tmp_path):
    space = {
        "design": {"prime": TOY21},
        "sweep": {"read_latency": [1, 2], "read_ports": ["auto", 4]},
    }
    frame = isosim.sweep(space, tmp_path, jobs=1).frame()
    assert (list(frame.read_latency), list(frame.read_ports)) == ([1, 1, 2, 2], ["auto", 4] * 2)
    assert "forwarding" not in frame


@pytest.mark.parametrize(
    ("keys", "message", "advice"),
    [
        ({"adders": 4, "registers": 16384}, "at most 4096 with these ports", {"registers": 4096}),
        ({"register_banks": 4, "registers": 3}, "try `registers: auto`", {"registers": "AUTO"}),
        (
            {"register_banks": 2, "register_memory": "flip-flops"},
            "leave it out, or set `register_memory`",
            {"register_memory": "lut"},
        ),
        ({"karatsuba_levels": 1}, "or set `multiplier`", {"multiplier": "pipelined"}),
    ],
)
def test_a_refusal_has_advice_that_works(keys, message, advice):
    with pytest.raises(isosim.InfeasibleError, match=message):
        isosim.run(prime=TOY21, **keys)
    assert isosim.run(prime=TOY21, **keys | advice).verified


@pytest.mark.long
@pytest.mark.parametrize(
    "keys",
    [
        {"adders": 4, "register_banks": 4, "forwarding": True},
        {"register_memory": "lut", "read_ports": 3, "write_ports": 1, "registers": "auto"},
        {"register_memory": "flip-flops", "read_ports": 2, "write_ports": 1, "registers": "auto"},
    ],
    ids=["banks", "lut", "flip-flops"],
)
@pytest.mark.parametrize("device", ["xc7vx690t", "osu018"])
def test_yosys_builds_each_kind_of_file_from_the_estimated_blocks(keys, device, tmp_path):
    design = {"prime": TOY21, "workload": "chain", "radix_bits": 12, "multipliers": 2, **keys}
    isosim.export({"design": design | {"device": device}}, out=tmp_path)
    found = isosim.synth(tmp_path)
    assert (found.latches, found.area.dsps) == (0, found.estimate.dsps)
    assert found.area.ffs == pytest.approx(found.estimate.ffs, rel=0.35)
    if device == "osu018":
        assert found.area.kge == pytest.approx(found.estimate.kge, rel=0.25)
    else:
        assert found.area.brams == pytest.approx(found.estimate.brams, abs=1)


@pytest.mark.long
@pytest.mark.parametrize("device", ["lfe5u-85f", "xc7a200t"])
def test_yosys_gives_each_half_of_a_word_the_estimated_blocks(device, tmp_path):
    design = {"prime": {"e2": 36, "e3": 16, "f": 89}, "workload": "chain", "chain_length": 2}
    design |= {"multiplier": "folding", "multiplier_interval": 4, "word": "fp2", "device": device}
    isosim.export({"design": design}, out=tmp_path)
    found = isosim.synth(tmp_path)
    assert (found.latches, found.area.brams) == (0, found.estimate.brams)
