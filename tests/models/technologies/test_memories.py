"""The memories in the area of standard cells."""

import random

import pytest

import isosim
from isosim.errors import InputError
from isosim.models.technologies.memories import Shape, ihp_macros
from isosim.models.technologies.rom_gates import diagram_of, rom_size
from tests.support import TOY21

CORE = {"prime": TOY21, "workload": "chain", "radix_bits": 8, "scheduler": "list"}
# Areas of IHP's macros in µm², by ports, words and bits.
ONE_256X64, TWO_64X22, TWO_64X32 = 93180.5, 39383.9, 52620.9
TWO_256X8, TWO_256X32, TWO_1024X32 = 38147.5, 96266.6, 264167.3


@pytest.mark.parametrize(
    ("shape", "um2"),
    [
        (Shape(256, 64, ports=1), ONE_256X64),
        (Shape(256, 64), 2 * TWO_256X32),
        (Shape(256, 69), 2 * TWO_256X32 + TWO_256X8),
        (Shape(8, 20), TWO_64X22),  # No macro is smaller.
        (Shape(200, 32), TWO_256X32),
        (Shape(4096 + 40, 32), 4 * TWO_1024X32 + TWO_64X32),
    ],
)
def test_a_ram_takes_the_smallest_set_of_real_macros(shape, um2):
    assert ihp_macros().price(shape).um2 == pytest.approx(um2)


def test_an_access_reaches_one_row_of_macros_and_all_of_them_leak():
    one, many = (ihp_macros().price(shape) for shape in (Shape(1024, 32), Shape(4096, 64)))
    expected = 2 * 48.2666, 2 * 58.9183, one.data_toggle_pj, 8 * 637.8015, one.access_ns
    assert many[1:] == pytest.approx(expected)


def test_a_bill_counts_each_copy_and_leaves_a_rom_to_gates():
    small, large, rom = Shape(8, 20), Shape(1024, 32), Shape(64, 8, 1, is_rom=True)
    bill = ihp_macros().bill([small, large, rom, small])
    assert (bill.rom_um2, bill.ram_um2) == pytest.approx((0, 2 * TWO_64X22 + TWO_1024X32))
    assert (bill.prices.keys(), bill.slowest) == ({small, large}, large)
    assert bill.access_ns == bill.prices[large].access_ns > bill.prices[small].access_ns


@pytest.mark.parametrize("depth", [1, 2, 37, 256])
@pytest.mark.parametrize("is_gated", [False, True])
def test_a_roms_selectors_give_its_words(depth, is_gated):
    draw = random.Random(depth)
    words = [draw.getrandbits(70) & draw.getrandbits(70) for _ in range(depth)]
    diagram = diagram_of(words, 70, is_gated)
    assert list(diagram.levels) == sorted(diagram.levels, reverse=is_gated)
    for address, word in enumerate(words):
        signals = [0, 1]
        for bit, level in diagram.levels.items():
            signals += [signals[pair[address >> bit & 1]] for pair in level]
        assert sum(signals[signal] << at for at, signal in enumerate(diagram.outputs)) == word


def test_words_that_repeat_take_no_more_gates():
    words = tuple(random.Random(1).sample(range(1 << 20), 64))
    assert rom_size(8 * words, 20) == rom_size(words, 20)


@pytest.mark.parametrize("machine", [CORE, {"machine": "fourq", "workload": "fourq"}])
def test_the_total_is_the_logic_and_both_memories_and_says_where_they_come_from(machine):
    result = isosim.run(**machine, device="osu018")
    area = result.area
    assert min(area.kge, area.rom_kge, area.ram_kge) > 0
    assert area.total_kge == pytest.approx(area.kge + area.rom_kge + area.ram_kge, abs=0.01)
    assert result.basis["ram_kge"] == "assumed"
    assert any("IHP's 130 nm SRAM macros scaled" in note for note in result.notes)


def test_a_total_has_an_error_bar_only_with_the_librarys_own_macros():
    keys = {"prime": {"e2": 36, "e3": 16, "f": 89}, "workload": "chain"}
    keys |= {"multipliers": 2, "radix_bits": 16}
    real, assumed = (isosim.run(**keys, device=name).errors for name in ("sg13g2", "osu018"))
    assert 0 < real["total_kge"] < max(real["kge"], real["rom_kge"])
    assert ("kge" in assumed, "total_kge" in assumed) == (True, False)


def test_no_core_is_faster_than_its_macros():
    quick = CORE | {"adder_bits": 8, "registers": 1024}
    # IHP's two-port macros of 1,024 words take at least 4.3139 ns.
    assert isosim.run(**quick, device="sg13g2").clock_mhz <= 1000 / 4.3139 + 0.05
    slow = {"liberty": "osu018", "ram": {"um2": 20, "access_ns": 25}}
    assert isosim.run(**quick, device=slow).clock_mhz == 40


def test_a_users_macros_replace_ours():
    rom = {"um2": 0.5}
    ram = [{"words": 128, "bits": 16, "um2": 12_000}, {"um2": 1, "ports": 1}]
    result = isosim.run(**CORE, device={"liberty": "osu018", "rom": rom, "ram": ram})
    assert result.area.kge == isosim.run(**CORE, device="osu018").area.kge
    assert result.area.rom_kge == pytest.approx(result.rom_bits * 0.5 / 24_000, abs=0.002)
    assert (result.area.ram_kge, result.basis["ram_kge"]) == (2 * 2 * 12_000 / 24_000, "given")


@pytest.mark.parametrize(
    ("ram", "said"),
    [
        ({"um2": 1, "ports": 1}, "needs a macro with 2 ports"),
        ({"um2": -1}, "ram: um2: expected a number"),
        ({"um2": 1, "word": 4}, "did you mean words"),
        (7, "ram: expected a macro"),
    ],
)
def test_unusable_macros_are_refused(ram, said):
    with pytest.raises(InputError, match=said):
        isosim.run(**CORE, device={"liberty": "osu018", "ram": ram})


def test_the_default_front_pays_for_a_larger_register_file(tmp_path):
    config = {"design": CORE | {"device": "osu018"}, "sweep": {"registers": [64, 256]}}
    swept = isosim.sweep(config, tmp_path, jobs=1)
    small, large = swept.rows
    assert swept.objectives() == ("total_kge", "time_ms")
    assert large["total_kge"] - small["total_kge"] > 5 * (large["kge"] - small["kge"]) >= 0
    assert (swept.choose("smallest"), small["area"]) == (small, small["total_kge"])
    assert "priced from macros" in isosim.pareto_table(swept)


def test_the_front_of_an_fpga_shows_both_kinds_of_block(tmp_path):
    swept = isosim.sweep({"design": CORE | {"device": "lfe5u-85f"}}, tmp_path, jobs=1)
    assert "luts,time_ms,cycles,clock_mhz,dsps,brams" in isosim.pareto_table(swept, "csv")
