import json
import re
from random import Random

import pytest

import isosim
from isosim.errors import ToolError
from isosim.rtl.flows.tools import make
from tests.front_ends import check_lint
from tests.support import TOY21, TOY128, long, sidh_cases, slow


def random_design(seed):
    random = Random(seed)
    prime = (TOY21, TOY128)[seed % 2]
    return {
        "prime": prime,
        "multipliers": random.randrange(2, 9, 2),
        "radix_bits": random.randint(4, 8) if prime is TOY21 else random.randint(9, 62),
        "adder_bits": random.randint(8, 140),
        "adder_style": random.choice(["ripple", "fast"]),
        "zero_words": random.choice(["keep", "drop"]),
        "strategy": random.choice(["multiplication", "isogeny", "balanced", "ratio"]),
        "queue_depth": 40,
        "registers": 512,
        "formulas": random.choice(["cln16", "sike"]),
        "scheduler": random.choice(["greedy", "list"]),
        "randomize": seed % 3 == 0,
    }


@pytest.mark.parametrize(
    "design",
    [
        random_design(0),
        *(slow(random_design(seed)) for seed in range(1, 4)),
        *(long(random_design(seed)) for seed in range(4, 8)),
        long({"prime": "p503", "multipliers": 6}),
        long({"prime": "p751", "multipliers": 8}),
    ],
)
def test_verilog_is_lint_clean_and_matches_every_write(design, tmp_path):
    simulated = isosim.export({"design": design}, out=tmp_path).result
    check_lint(tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)
    assert verilog.writes == sum(simulated.operations.values())


@pytest.mark.long
def test_sike_matches_with_its_keccak_unit(tmp_path):
    design = {"workload": "sike", "prime": "p434", "multipliers": 4, "radix_bits": 32}
    written = isosim.export({"design": design}, out=tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.cycles, verilog.outputs) == (written.result.cycles, written.result.outputs)
    assert verilog.hash_cycles > 0
    assert written.notes == []


def test_one_build_serves_any_keys(export):
    built = (export / "build/testbench").stat().st_mtime_ns
    for _, inputs, outputs in sidh_cases("toy21"):
        assert isosim.cosim(export, inputs=inputs).outputs == outputs
    assert (export / "build/testbench").stat().st_mtime_ns == built


def flip(path, line, bit):
    lines = path.read_text().splitlines()
    *start, word = lines[line].split()
    lines[line] = " ".join([*start, f"{int(word, 16) ^ 1 << bit:0{len(word)}x}"])
    path.write_text("\n".join(lines) + "\n")


def test_a_changed_rom_word_is_named_by_its_first_cycle(export, cli):
    entry = json.loads((export / "isosim-export.json").read_text())["image"]["routines"]["triple"]
    flip(export / "rom/program.hex", entry, 0)
    done = cli("cosim", export, "--json")
    assert done.exit_code == 1
    assert json.loads(done.stdout)["match"] is False
    assert re.search(r"bob_round1 first differs at cycle \d+", done.stderr)


@pytest.mark.parametrize(
    ("action", "message"), [("expect", "holds"), ("run", "did not end"), ("digest", "the digest")]
)
def test_a_changed_expectation_fails_the_test_bench(export, action, message):
    stimulus = export / "tb/stimulus.txt"
    actions = [line.split()[0] for line in stimulus.read_text().splitlines()]
    flip(stimulus, actions.index(action), 1)
    assert not isosim.cosim(export).match
    with pytest.raises(ToolError, match=message):
        make(export, "test")


@pytest.mark.parametrize("name", ["program", "strategy", "registers"])
def test_a_missing_rom_file_fails_loudly(export, cli, name):
    (export / f"rom/{name}.hex").unlink()
    done = cli("cosim", export)
    assert done.exit_code == 1
    assert f"rom/{name}.hex" in done.stderr
