import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isosim.errors import InputError
from isosim.experiments.config.loading import load_config
from isosim.experiments.config.space import Block, swept_values

CLEAN = "design: {prime: p503}\nsweep:\n  multipliers: {from: 2, to: 6, step: 2}\n"
ALIAS_BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{at + 1}: &a{at + 1} [{', '.join([f'*a{at}'] * 9)}]\n" for at in range(12)
)
WIDE = "sweep:\n" + "".join(
    f"  {name}: {{from: 8, to: 900000}}\n" for name in ("registers", "adder_bits", "queue_depth")
)


def designs(source):
    config = load_config(source)
    return [config.design_at(at).as_dict() for at in range(config.size)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sweep:\n  multiplers: [2, 4]", ["line 2", "did you mean multipliers?"]),
        ("seed: 1\nswep: {}", ["line 2", "did you mean sweep?"]),
        ("multipliers: 4", ["line 1", "design keys go under design"]),
        ("sweep:\n  multipliers: [2]\n  multipliers: [4]", ["line 3", "duplicate key"]),
        ("sweep:\n  multipliers: [2]\n  Multipliers: [4]", ["line 3", "duplicate key"]),
        ("sweep:\n  multipliers: 2:12", ["line 2", "{from: 2, to: 12, step: 2}"]),
        ("sweep:\n  multipliers: [2..12]", ["line 2", "{from: 2, to: 12, step: 2}"]),
        ("sweep:\n  multipliers: 2, 4, 6", ["line 2", "[2, 4, 6]"]),
        ("sweep:\n  multipliers: {from:2, to:12}", ["line 2", "a space after each colon"]),
        ("sweep:\n  multipliers: {from: 12, to: 2}", ["line 2", "runs upward"]),
        ("sweep:\n  multipliers: {from: 2, to: 4, step: 0}", ["line 2", "steps above 0"]),
        (
            "sweep:\n  multipliers: {from: 2, to: 400}",
            ["line 2", "multipliers: expected an integer"],
        ),
        ("sweep:\n  multipliers: []", ["line 2", "the list is empty"]),
        ("sweep:\n- {multipliers: 2}\n- {radix_bits: [16, 99]}", ["line 3", "from 4 to 64"]),
        ("design:\n  multipliers: 3\nsweep: {radix_bits: [8, 16]}", ["line 2", "must be even"]),
        ("design:\n  multipliers: [2, 4]", ["line 2", "belong under sweep"]),
        ("design:\n  prime: {e2: 8, e3: 6}", ["line 2", "prime"]),
        ("design:\n  calibration: gone.json", ["line 2", "gone.json"]),
        ("design:\n\tprime: p503", ["line 2", "indent with spaces"]),
        ("objectives: [slice, time_ms]", ["line 1", "did you mean slices?"]),
        ("limits: {dsps: true}", ["line 1", "{dsps: 400}"]),
        ("weights: {dsp: 3}", ["line 1", "{dsps: SLICES"]),
        ("search: {budget: 0}", ["line 1", "{budget: N}"]),
        ("search: {budget: 9}\nsweep: {prime: [p503, p751]}", ["SIDH p503, SIDH p751"]),
        ("# nothing yet", ["is empty"]),
        ("design:\n  name:\xa0mine\n  prime: p503", ["line 2 has a no-break space"]),
        ("version: 2", ["line 1", "expected 1"]),
        ("- 1\n- 2", ["key: value"]),
        (WIDE, ["line 1", "the limit is 100,000", "search"]),
        ("sweep:\n  strategy_ratio: {from: 1, to: 9, step: 1e-9}", ["line 2", "limit"]),
        (ALIAS_BOMB, ["aliases expanded"]),
        ("sweep: &loop [*loop]", ["inside its own value"]),
        ("a: " + "[" * 5000, ["nested more than"]),
        ("design:\n  prime: {e2: 99999999999999}", ["line 2", "4,096 bits"]),
        ("design:\n  multipliers: 1e999999999", ["line 2", "multipliers: expected an integer"]),
        ("design:\n  multipliers: 0x" + "f" * 9000, ["line 2", "characters"]),
        ("# " + "x" * 300_000, ["larger than the limit"]),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_place_and_cure(cli, tmp_path, text, words):
    (tmp_path / "bad.yaml").write_text(text)
    result = cli("sweep", "bad.yaml", "--out", "out")
    assert result.exit_code == 2
    assert [word for word in ("bad.yaml", *words) if word not in result.stderr] == []
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.upper(),
        f"---\n{CLEAN}\n\n...\n",
        "design: {prime: 'p503'}\nsweep: {multipliers: ['2', 4.0, 0x6]}",
        "design: {prime: p503, multipliers: 8}\nsweep: [{multipliers: [2, 4]}, {multipliers: 6}]",
    ],
)
def test_a_config_reads_the_same_however_it_is_saved(tmp_path, text):
    (tmp_path / "clean.yaml").write_text(CLEAN)
    (tmp_path / "saved.yaml").write_bytes(text.encode())
    assert designs(tmp_path / "saved.yaml") == designs(tmp_path / "clean.yaml")
    assert [design["multipliers"] for design in designs(tmp_path / "clean.yaml")] == [2, 4, 6]


def test_utf16_is_refused_with_the_cure(tmp_path):
    (tmp_path / "wide.yaml").write_text(CLEAN, "utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        load_config(tmp_path / "wide.yaml")


def test_a_decimal_range_lands_on_both_ends():
    assert list(swept_values({"from": 1.7, "to": 2, "step": 0.1}, "")) == [1.7, 1.8, 1.9, 2.0]


@given(st.lists(st.integers(1, 4), max_size=4))
def test_a_block_numbers_its_points_as_nested_loops_would(lengths):
    block = Block({f"key{at}": range(length) for at, length in enumerate(lengths)}, {})
    points = [block.point(at) for at in range(block.size)]
    assert [tuple(one.values()) for one in points] == list(itertools.product(*map(range, lengths)))
    assert [block.index(point) for point in points] == list(range(block.size))


def test_an_override_wins_over_the_sweep():
    config = load_config({"sweep": {"multipliers": [2, 4]}}, {"multipliers": 6})
    assert (config.size, config.design_at(0).as_dict()["multipliers"]) == (1, 6)
