"""`isosim power` on whole cores: against another simulator, planted faults and the full run."""

import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from pywellen import Waveform

import isosim
from isosim.errors import CheckError
from isosim.experiments.exports import campaign, confirming, metering
from isosim.experiments.exports.export_record import read_record
from isosim.experiments.exports.measuring import keep, kept_measurement
from isosim.experiments.results.measurements import MEASURED_ENERGY
from isosim.models.technologies.devices import OSU018
from isosim.rtl.flows.memories import memory_instances
from isosim.rtl.flows.tools import call
from isosim.rtl.power.circuit import Circuit
from isosim.rtl.power.netlist import read_netlist
from isosim.rtl.power.recording import first_moment
from isosim.rtl.power.sampling import Routine, Sample
from isosim.rtl.power.windows import Windows, sum_of_windows
from tests.fake_tools import matching_cosim
from tests.released.stored import CFABF64, read_csv
from tests.rtl.test_every_kind import ARRAYS, KINDS
from tests.rtl.test_gating import memory_module
from tests.support import GATED, long, slow

TINY = {"workload": "chain", "prime": {"e2": 4, "e3": 1, "f": 1}, "chain_length": 2}
TINY |= {**ARRAYS, "registers": "auto", **GATED}


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    """A gated core that was measured in every cycle, and all that the measurement was made from."""
    folder = tmp_path_factory.mktemp("power") / "a core"
    result = isosim.export({"design": TINY}, out=folder).result
    with (
        patch.object(metering, "meter", wraps=metering.meter) as meter,
        patch.object(metering, "Sample", wraps=Sample) as sampling,
        patch.object(Sample, "shares", autospec=True, side_effect=Sample.shares) as shares,
    ):
        found = isosim.power(folder)
    windows, recording, sample, supply = meter.call_args.args
    routines, pj_of_window = sampling.call_args.args[0], shares.call_args.args[1]
    depths = {memory.name: memory.shape.words for memory in memory_instances(folder / "build")}
    return SimpleNamespace(**locals())


@pytest.mark.slow
def test_the_parts_the_units_and_the_routines_each_add_up_to_the_run(core):
    found = core.found
    assert (found.cycles, found.windows) == (core.result.cycles,) * 2
    assert found.sampling_error_uj == 0
    for amounts in (
        found.parts.values(),
        [uj for unit in found.units.values() for uj in unit.values()],
        [share.energy_uj for share in found.routines.values()],
    ):
        assert sum(amounts) == pytest.approx(found.energy_uj, rel=1e-4)
    assert min(found.parts.values()) > 0
    for use in core.result.routines:
        assert found.routines[use.routine].cycles == use.calls * use.cycles
    assert json.loads((core.folder / "build/isosim-power.json").read_text()) == found.as_dict()
    assert found.estimate == {"energy_uj": core.result.energy_uj}


@pytest.mark.slow
def test_icarus_counts_the_same_toggles_on_every_pin(core, tmp_path):
    """It runs the whole test bench on the netlist, with Yosys's models of the cells."""
    folder = Path(shutil.copytree(core.folder, tmp_path / "core", symlinks=True))
    steps = "read_liberty -ignore_miss_func build/cells.lib; write_verilog -noattr cells.v"
    call(["yosys", "-q", "-p", steps], folder)
    models = re.sub(r"(?m)^( *reg .*);", r"\1 = 0;", (folder / "cells.v").read_text())
    memories = {memory.type: memory for memory in memory_instances(folder / "build")}
    dump = "module dump; initial $dumpvars(2, isogeny_core_tb.dut); endmodule\n"
    (folder / "rest.sv").write_text(models + dump + "".join(map(memory_module, memories.values())))
    sources = "build/gates.v", "rest.sv", "tb/isogeny_core_tb.sv"
    sources += tuple({f"rtl/{memory.module}.sv" for memory in memories.values()})
    call(["iverilog", "-g2012", "-DNETLIST", "-sisogeny_core_tb", "-sdump", *sources], folder)
    assert "PASS" in call(["vvp", "-n", "a.out"], folder)

    prefix, signals = "isogeny_core_tb.dut.", Waveform(str(folder / "dump.vcd")).all_vars()
    changes = {signal.full_name.removeprefix(prefix): signal for signal in signals}

    def levels(name, times):
        changed, values = zip(*changes[name].tv, strict=True)
        return np.array([value == 1 for value in values])[
            np.searchsorted(changed, times, "right") - 1
        ]

    # A cycle takes two steps of time, and its clock is low in the second.
    start = next(time for time, command in changes["command_i"].tv if command == 5)
    # At first, registers that nothing has loaded yet hold what each simulator powers up with.
    low = start + 2 * np.arange(64, core.found.cycles + 1)
    counted = core.sample.moments >= first_moment(0) + 64
    circuit = core.windows.circuit
    ours = sum(
        sum_of_windows(batch.changes, counted[batch.windows])
        for batch in core.windows.simulate(core.recording)
    )
    compared = []
    for cells in (cells for cells in circuit.netlist.cells if not cells.in_rom):
        for pin in cells.cell.pins:
            for name, net in zip(cells.names, cells.nets[pin], strict=True):
                other = low[1:] + 1 if circuit.is_clock[net] else low[:-1]
                toggles = levels(f"{name}.{pin}", low[1:]) ^ levels(f"{name}.{pin}", other)
                compared.append((name, pin, ours[net], toggles.sum()))
    print(len(compared), "pins and", sum(pin[3] for pin in compared), "toggles")
    assert [pin for pin in compared if pin[2] != pin[3]] == []
    assert len({pin[3] for pin in compared}) > 100


@pytest.mark.parametrize("is_measured_anew", [slow(False), long(True)])
def test_the_stated_error_covers_the_full_run_about_as_often_as_it_claims(core, is_measured_anew):
    """The quick way looks each window up in the full run, and so keeps that run's prices."""
    covered, trials = 0, 200
    pj_at = dict(zip(core.sample.moments, core.pj_of_window, strict=True))
    for seed in range(trials):
        sample = Sample(core.routines, 128, seed)
        if is_measured_anew:
            windows = Windows(core.windows.circuit, sample.moments, core.depths)
            shares = metering.meter(windows, core.recording, sample, core.supply).routines
        else:
            shares = sample.shares(np.array([pj_at[moment] for moment in sample.moments]))
        _, _, energies, errors = np.array(list(shares.values())).T
        covered += abs(energies.sum() - core.found.energy_uj) <= np.linalg.norm(errors)
    print(f"{covered} of {trials}, with {len(sample.moments)} of {sample.cycles} cycles")
    # A true 95% falls outside these bounds once in a thousand times.
    assert 0.895 <= covered / trials <= 0.995


def with_a_fault(netlist, random):
    """One gate of two inputs becomes another."""
    others = {"NAND2X1": "NOR2X1", "NOR2X1": "NAND2X1", "XOR2X1": "OR2X1", "XNOR2X1": "AND2X1"}
    gate = random.choice(list(re.finditer(rf"\b({'|'.join(others)}) ", netlist)))
    return netlist[: gate.start(1)] + others[gate[1]] + netlist[gate.end(1) :]


@pytest.mark.slow
@pytest.mark.parametrize("file", ["gates.v", "roms.v"])
def test_most_wrong_gates_are_caught(core, file):
    """The others change no flip-flop in this run."""
    texts = {name: (core.folder / "build" / name).read_text() for name in ("gates.v", "roms.v")}
    random, caught, trials = Random(0), 0, 20
    for _ in range(trials):
        gates, roms = (texts | {file: with_a_fault(texts[file], random)}).values()
        circuit = Circuit(read_netlist(gates, "isogeny_core", OSU018.library(), roms))
        try:
            list(Windows(circuit, core.sample.moments, core.depths).simulate(core.recording))
        except CheckError:
            caught += 1
    print(f"{caught} of {trials}")
    assert caught > trials / 2


@pytest.mark.slow
def test_the_command_says_what_it_leaves_out_and_fails_on_a_wrong_netlist(core, cli):
    shutil.copytree(core.folder, "core", symlinks=True)
    with patch.object(metering, "Recording", return_value=core.recording):
        printed = cli("power", "core", "--windows", 100).stdout
        assert re.search(r"sampling error is ±\d.*wires.*clock tree.*glitches", printed, re.DOTALL)
        gates = Path("core/build/gates.v")
        netlist = gates.read_text()
        for kind, said in ("OR2X1", "differs in cycle"), ("XOR9", "no cell of the library"):
            gates.write_text(netlist.replace(" XOR2X1 ", f" {kind} "))
            done = cli("power", "core", "--json")
            assert (done.exit_code, done.stdout, said in done.stderr) == (1, "", True)


@pytest.mark.slow
def test_a_run_that_fails_its_test_bench_is_not_measured(core, tmp_path):
    stimulus = shutil.copytree(core.folder, tmp_path / "core", symlinks=True) / "tb/stimulus.txt"
    stimulus.write_text(re.sub(r"(expect \d+) \w+", r"\1 fff", stimulus.read_text()))
    with pytest.raises(CheckError, match=r"fails its test bench: register \d+ holds"):
        isosim.power(tmp_path / "core")


@pytest.mark.slow
def test_confirm_and_characterise_take_the_energy_along(core, cli, monkeypatch):
    """Both find the core synthesised, as it would be by a run that did not measure energy."""
    monkeypatch.setattr(metering, "Recording", lambda *_: core.recording)
    monkeypatch.setattr(campaign, "cosim", matching_cosim)
    monkeypatch.setattr(confirming, "write_outputs", lambda *_: None)
    (row,) = isosim.sweep({"design": TINY}, "out", jobs=1).rows
    for work in ("out/confirmed", "fit-cores"):
        folder = shutil.copytree(core.folder, Path(work, row["id"]), symlinks=True)
        kept = kept_measurement(folder, read_record(folder))
        figures = {name: kept.figures[name] for name in kept.figures.keys() - {*MEASURED_ENERGY}}
        keep(folder, replace(kept, figures=figures))

    (row,) = isosim.confirm("out", all_points=True, energy=False, jobs=1).sweep.rows
    assert row["measured"]["energy_uj"] is None
    assert "synthesised_energy_uj" in cli("confirm", "out", "--jobs", 1).stdout
    (row,) = isosim.load_sweep("out").rows
    assert row["measured"]["energy_uj"] == core.found.energy_uj

    with Path("cores.csv").open("w", newline="") as file:
        csv.writer(file).writerows([TINY, map(json.dumps, TINY.values())])
    isosim.characterise("osu018", designs="cores.csv", out="fit.json", table="table.csv", jobs=1)
    (line,) = read_csv(Path("table.csv"))
    assert float(line["ram_uj"]) == core.found.parts["ram"]
    fitted = isosim.run(**TINY, calibration="fit.json")
    assert fitted.energy_uj == pytest.approx(float(line["energy_uj"]), rel=0.1)


@pytest.mark.long
@pytest.mark.parametrize("gating", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_core_is_measured(kind, gating, tmp_path):
    design = KINDS[kind] | {"device": "osu018", "clock_gating": gating}
    bus = "axi-lite" if kind.endswith("-bus") else None
    result = isosim.export({"design": design}, out=tmp_path, bus=bus).result
    found = isosim.power(tmp_path)
    assert found.cycles == result.cycles
    assert found.sampling_error_uj < 0.02 * found.energy_uj


def test_every_routine_is_sampled_and_no_cycle_twice():
    routines = {"long": Routine([range(1000), range(2000, 3000)], 2000)}
    routines |= {"short": Routine([range(1000, 1003), range(0)], 3)}
    routines |= {"rare": Routine([range(1500, 1530)], 60)}
    sample = Sample(routines, 100, seed=0)
    shares = sample.shares(1e6 * (sample.moments >= 2000))
    assert {name: share.windows for name, share in shares.items()} == {
        "long": 97,
        "short": 3,
        "rare": 8,
    }
    assert len(set(sample.moments)) == 108
    assert sample.weights.sum() == pytest.approx(2063)
    assert 0 < abs(shares["long"].energy_uj - 1000) < shares["long"].sampling_error_uj < 220


def test_what_cannot_be_measured_is_bad_input(cli):
    isosim.export({"design": TINY | {"device": "xc7a200t", "clock_gating": False}}, out="fpga")
    isosim.export({"design": TINY}, out="cells")
    shutil.copytree(CFABF64 / "export", "released")
    record = Path("released/isosim-export.json")
    record.write_text(re.sub(r'"device":"[^"]*"', '"device":"osu018"', record.read_text()))
    for words, said in (
        (["fpga"], "energy is unknown"),
        (["released"], "export its design.yaml again"),
        (["absent"], "not an export"),
        (["cells", "--windows", 0], "windows: expected"),
        (["cells", "--seed", -1], "seed: expected"),
    ):
        done = cli("power", *words)
        assert (done.exit_code, said in done.stderr) == (2, True), done.stderr
