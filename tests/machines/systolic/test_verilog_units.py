"""The Verilog of the units beyond the paper's core, against gmpy2 and against the simulator."""

import itertools
from dataclasses import replace
from random import Random

import gmpy2
import pytest

import isosim
from isosim.errors import ToolError
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.rtl.hardware import hardware
from isosim.models.technologies.devices import named_devices
from isosim.rtl.flows.tools import make
from isosim.rtl.package import package_files, write_files
from isosim.simulator.engine import Transaction
from tests.front_ends import check_lint
from tests.machines.systolic.words import PORT, AdderOp, addition, image_of, inversion, product
from tests.support import TOY21, TOY128, slow

P21, P128, P751 = 2**8 * 3**6 * 7 - 1, 2**62 * 3**40 * 5 - 1, 2**372 * 3**239 - 1
P434, P251, P521 = 2**216 * 3**137 - 1, 5 * 2**248 - 1, 2**521 - 1
RESULTS = 32  # The first register that holds one.


def edges(p, count):
    fixed = [2 * p - 1, 0, 1, p, p - 1, p + 1, 2 ** p.bit_length() - 1, 2 ** p.bit_length(), 2]
    random = Random(p)
    return [*fixed, *(random.randrange(2 * p) for _ in range(count))][:count]


def check(folder, machine, values, actions, expected, device="xc7z020"):
    """The native engine and Icarus, which knows undefined bits, both leave `expected`."""
    image = image_of(machine, actions, dict(enumerate(values)))
    core, results = native_engine(machine, image), dict(enumerate(expected, RESULTS))
    transaction = Transaction("task", PORT, {}, 0, core.run(PORT, key=0, trace=True), results)
    assert {register: core.read(register) for register in results} == results
    target = named_devices()[device]
    options = {"top": "core", "clock_mhz": 100.0, "device": target, "notes": ()}
    verilog = hardware(machine, target.technology)
    write_files(folder, package_files(verilog, image, [transaction], **options))
    assert f"PASS: {len(results)} registers" in make(folder, "icarus", "iverilog")


@pytest.mark.parametrize(
    ("p", "interval", "operands"),
    [
        *((P128, interval, 11) for interval in (1, 2, 3, 4, 9)),
        (P128, 40, 4),
        (P251, 1, 5),
        (P434, 5, 5),
        (P521, 7, 3),
        (P751, 9, 2),
    ],
    ids=lambda value: value.bit_length() if value > 99 else value,
)
def test_products_at_full_rate_are_montgomerys_bit_for_bit(p, interval, operands, tmp_path):
    machine = SystolicMachine(p, multiplier="pipelined", multiplier_interval=interval, adders=2)
    check_products(tmp_path, machine, operands)


def check_products(folder, machine, operands, device="xc7z020"):
    p, interval = machine.modulus, machine.multiplier_interval
    values, r = edges(p, operands), 2**machine.montgomery_bits
    actions, expected = [], []
    for turn, (left, right) in enumerate(itertools.product(range(operands), repeat=2)):
        start, full = 2 + turn * interval, values[left] * values[right]
        # Every second product is written in the last cycle in which it shows.
        write = start + machine.unit.timing.latency + turn % 2 * (interval - 1)
        actions += product(start, write, left, right, RESULTS + turn)
        expected.append((full + full * int(gmpy2.invert(-p, r)) % r * p) // r)
    check(folder, machine, values, actions, expected, device)
    check_lint(folder)


def deep(p, interval, depth):
    keys = {"multiplier_interval": interval, "multiplier_depth": depth}
    return SystolicMachine(p, multiplier="pipelined", adders=2, **keys)


@pytest.mark.slow
@pytest.mark.parametrize("device", ["xczu9eg", "lfe5u-85f", "osu018"])
@pytest.mark.parametrize(("p", "interval", "depth"), [(P251, 5, 2), (P128, 2, 3), (P251, 8, 4)])
def test_each_depth_multiplies_on_each_technology(p, interval, depth, device, tmp_path):
    check_products(tmp_path, deep(p, interval, depth), 4, device)


# The ports and registers of Lattice's block that we use (sysDSP Usage Guide, FPGA-TN-02205).
MULT18X18D = """
module MULT18X18D #(parameter REG_INPUTA_CLK = "", REG_INPUTB_CLK = "", REG_OUTPUT_CLK = "") (
    input {a}, {b}, SIGNEDA, SIGNEDB, SOURCEA, SOURCEB, CLK0, CE0, RST0, output {p});
  reg [17:0] a_q, b_q;
  reg [35:0] p_q;
  wire [35:0] p = (REG_INPUTA_CLK == "CLK0" ? a_q : {{{a}}})
      * (REG_INPUTB_CLK == "CLK0" ? b_q : {{{b}}});
  wire plain = !(SIGNEDA || SIGNEDB || SOURCEA || SOURCEB || RST0);
  always @(posedge CLK0) if (CE0) {{a_q, b_q, p_q}} <= {{{a}, {b}, p}};
  assign {{{p}}} = !plain ? 'x : REG_OUTPUT_CLK == "CLK0" ? p_q : p;
endmodule
""".format(
    **{
        port: ", ".join(f"{port.upper()}{bit}" for bit in reversed(range(bits)))
        for port, bits in (("a", 18), ("b", 18), ("p", 36))
    }
)


@pytest.mark.parametrize("depth", [1, 4])
def test_the_ecp5s_own_tile_computes_the_same(depth, tmp_path):
    check_products(tmp_path, deep(P128, 9, depth), 3, "lfe5u-85f")
    tile = (tmp_path / "synth/isosim_tile.sv").read_text()
    (tmp_path / "rtl/isosim_tile.sv").write_text(tile + MULT18X18D)
    assert "PASS" in make(tmp_path, "icarus")

    unregistered = tile.replace('HOLD_PRODUCT ? "CLK0"', '0 ? "CLK0"')
    (tmp_path / "rtl/isosim_tile.sv").write_text(unregistered + MULT18X18D)
    with pytest.raises(ToolError, match="FAIL"):
        make(tmp_path, "icarus")


@pytest.mark.parametrize(("bits", "style"), [(128, "fast"), (43, "ripple")])
def test_the_adder_pair_reduces_edge_values_at_full_rate(bits, style, tmp_path):
    machine = SystolicMachine(P128, 2, 62, adders=2, adder_bits=bits, adder_style=style)
    values, actions, expected = edges(P128, 10), [], []
    cases = itertools.product(range(10), range(10), [(AdderOp.ADD, 1), (AdderOp.SUBTRACT, -1)])
    for turn, (left, right, (op, sign)) in enumerate(cases):
        write = 2 + turn + 2 * machine.wiring.adder_units[0].stages
        actions += addition(2 + turn, write, op, left, right, RESULTS + turn)
        expected.append((values[left] + sign * values[right]) % (2 * P128))
    check(tmp_path, machine, values, actions, expected)


def check_inverses(folder, machine, values):
    p, latency, actions = machine.modulus, machine.wiring.units[-1].timing.latency, []
    for turn in range(len(values)):
        start = 2 + turn * (latency + 3)
        actions += inversion(start, start + latency, turn, RESULTS + turn)
    scale = 4**machine.montgomery_bits
    expected = [int(gmpy2.invert(value, p)) * scale % p if value % p else 0 for value in values]
    check(folder, machine, values, actions, expected)


@pytest.mark.parametrize("adders", [1, 2])
@pytest.mark.parametrize(("p", "count"), [(P21, 32), (P128, 11)], ids=["toy21", "toy128"])
def test_divsteps_invert_edge_values_as_gmpy2_does(p, count, adders, tmp_path):
    keys = {"adders": 2, "inversion_unit": True, "inverter_adders": adders}
    machine = SystolicMachine(p, 2, 8 if p == P21 else 62, **keys)
    check_inverses(tmp_path, machine, edges(p, count))


def test_an_inverter_with_too_few_steps_is_caught(tmp_path, monkeypatch):
    machine = SystolicMachine(P21, 2, 8, adders=2, inversion_unit=True)
    monkeypatch.setattr(type(machine.wiring.units[-1]), "steps", 30)
    with pytest.raises(ToolError, match="FAIL: register"):
        check_inverses(tmp_path, replace(machine), edges(P21, 12))


PIPELINED = {"prime": TOY128, "multiplier": "pipelined"}


@pytest.mark.parametrize(
    "design",
    [
        {"prime": TOY21, "radix_bits": 8, "multipliers": 4, "adders": 2, "inversion_unit": True},
        slow({**PIPELINED, "adders": 2, "inversion_unit": True, "scheduler": "list"}),
        slow({**PIPELINED, "multiplier_interval": 5, "adder_bits": 50}),
    ],
)
def test_a_key_exchange_matches_write_for_write(design, tmp_path):
    simulated = isosim.export({"design": design}, out=tmp_path).result
    check_lint(tmp_path)
    verilog = isosim.cosim(tmp_path)
    assert (verilog.difference, verilog.cycles) == (None, simulated.cycles)


@pytest.mark.long
def test_yosys_finds_the_estimated_blocks_and_about_the_estimated_luts(tmp_path):
    design = {**PIPELINED, "multiplier_interval": 3, "adders": 2, "inversion_unit": True}
    isosim.export({"design": design}, out=tmp_path)
    found = isosim.synth(tmp_path)
    assert (found.latches, found.area.dsps) == (0, found.estimate.dsps)
    assert found.area.brams == pytest.approx(found.estimate.brams, rel=0.2)
    assert found.area.luts == pytest.approx(found.estimate.luts, rel=0.3)
