"""Gates and their prices, on netlists and a library that are small enough to work out by hand."""

import gzip
import json
import re
from itertools import product

import numpy as np
import pytest
from pywellen import Waveform

from isosim.errors import CheckError
from isosim.models.technologies.devices import OSU018
from isosim.models.technologies.liberty import read_library
from isosim.models.technologies.memories import Price
from isosim.rtl.power.circuit import Circuit
from isosim.rtl.power.metering import Supply, meter
from isosim.rtl.power.netlist import HIGH, LOW, read_netlist
from isosim.rtl.power.pricing import LOGIC_PARTS, charges
from isosim.rtl.power.recording import first_moment
from isosim.rtl.power.sampling import Routine, Sample
from isosim.rtl.power.windows import Windows


def spends(pj, more=""):
    table = f'(scalar) {{ values ("{pj}"); }}'
    return f"internal_power () {{ {more} rise_power {table} fall_power {table} }}"


def inputs(names, more=""):
    return f"pin ({names}) {{ direction : input; capacitance : 0.5; {more} }}"


def output(name, function, more=""):
    return f'pin ({name}) {{ direction : output; function : "{function}"; {more} }}'


ON_CLOCK = spends(3, 'when : "D";') + spends(1, 'when : "!D";') + spends(100)
TO_Q = spends(7, 'related_pin : "C";') + spends(100, 'related_pin : "R";')
TWO_SUPPLIES = "".join(
    spends(pj, f"related_pg_pin : {supply};") for pj, supply in ((2, "VDD"), (4, "VDD"), (1, "VSS"))
)
LIBRARY = f"""library (own) {{ nom_voltage : 2;
cell (ff) {{ cell_leakage_power : 1000; ff (S, SN) {{ next_state : "D"; clocked_on : "C"; }}
  {inputs("C", "clock : true;" + ON_CLOCK)} {inputs("D", spends(5))} {output("Q", "S", TO_Q)} }}
cell (inverting_ff) {{ ff (S, SN) {{ next_state : "!D"; clocked_on : "C"; }}
  {inputs("C, D")} {output("Q", "SN")} }}
cell (not) {{ {inputs("A")} {output("Y", "!A", TWO_SUPPLIES)} }}
cell (and) {{ {inputs("A, B")} {output("Y", "A B")} }}
cell (latch) {{ latch (S, SN) {{ data_in : "D"; enable : "!G"; }}
  {inputs("G, D")} {output("Q", "S")} }}
cell (gate) {{ clock_gating_integrated_cell : latch_posedge;
  {inputs("C", "clock_gate_clock_pin : true;" + spends(2))}
  {inputs("E", "clock_gate_enable_pin : true;")}
  pin (G) {{ direction : output; clock_gate_out_pin : true; }} }}
}}
"""
CYCLES = 100


@pytest.fixture
def library(tmp_path):
    (tmp_path / "own.lib").write_text(LIBRARY)
    return read_library([tmp_path / "own.lib"])


def module(wires, *cells):
    """Each cell is its kind, its name, and pin=net for each connection."""
    lines = ["module core(clk_i, open_i);", "input clk_i;", "input open_i;"]
    lines += [f"wire {wire};" for wire in wires.split(",")]
    for kind, name, *pins in map(str.split, cells):
        connections = ",\n".join(".{}({})".format(*pin.split("=")) for pin in pins)
        lines.append(f"{kind} \\{name} (\n{connections}\n);")
    return "\n".join([*lines, "endmodule"])


class Played:
    """A recording in which each signal is a function of the cycle."""

    def __init__(self, signals):
        self.signals = signals

    def rows(self, signals, moments):
        cycles = moments - first_moment(0)
        bits = np.array([self.signals[signal](cycles) for signal in signals], bool)
        return np.packbits(bits, axis=1, bitorder="little").view(np.uint64)


def pj_a_cycle(library, text, signals, macros=()):
    moments = range(first_moment(0), first_moment(0) + CYCLES)
    sample = Sample({"all": Routine([moments], CYCLES)}, CYCLES, seed=0)
    windows = Windows(Circuit(read_netlist(text, "core", library)), sample.moments, {})
    found = meter(windows, Played(signals), sample, Supply(library.voltage, 10, dict(macros)))
    total = sum(uj for unit in found.units.values() for uj in unit.values())
    assert found.routines["all"][2:] == pytest.approx((total, 0))
    return {
        (unit, part): uj * 1e6 / CYCLES
        for unit, parts in found.units.items()
        for part, uj in parts.items()
        if uj
    }


def every(period, phase=0):
    return lambda cycles: cycles % period == phase


def toggler(kind="ff", clock="clk_i"):
    return f"{kind} u_count.bit_q$_DFF_P_ C={clock} D=d Q=q", "not a A=q Y=d"


def test_a_flip_flop_that_toggles_costs_what_its_tables_say(library):
    signals = {"open_i": every(1), "u_count.bit_q": every(2)}
    # At 2 V, a pin of 0.5 pF takes 1 pJ for each edge.
    assert pj_a_cycle(library, module("d,q", *toggler()), signals) == pytest.approx(
        {
            ("count", "clock_pins"): 2 * (3 + 1) / 2,
            ("count", "clock_net"): 2 * 1,
            ("count", "flip_flops"): 5 + 7 + 1,
            ("count", "combinational"): (2 + 4) / 2 + 1 + 1,
            ("count", "leakage"): 1000e-9 / 10e6 * 1e12,
        }
    )


@pytest.mark.parametrize(
    ("gate", "in_gate", "free_pins"),
    [
        (["gate g C=clk_i E=open_i G=gated"], 2 * 2, 1),
        # The latch's output rises and falls once in five cycles, and drives one pin.
        (["latch l G=clk_i D=open_i Q=held", "and g A=clk_i B=held Y=gated"], 2 / 5, 2),
    ],
)
def test_a_gated_flip_flop_has_an_edge_only_while_its_gate_is_open(
    library, gate, in_gate, free_pins
):
    signals = {"open_i": every(5, 4), "u_count.bit_q": lambda cycles: cycles // 5 % 2}
    found = pj_a_cycle(library, module("d,q,gated,held", *gate, *toggler(clock="gated")), signals)
    assert found["count", "clock_pins"] == pytest.approx(2 * 2 / 5)
    assert found["count", "clock_net"] == pytest.approx(2 / 5 + 2 * free_pins)
    assert found["count", "clock_gates"] == pytest.approx(in_gate)
    with pytest.raises(CheckError, match=r"u_count\.bit_q differs in cycle 1 "):
        pj_a_cycle(library, module("d,q", *toggler()), signals)


def test_a_flip_flop_may_store_the_inverse_or_have_no_name(library):
    cells = "inverting_ff copy_q$_DFF_P_ C=clk_i D=d Q=q", "ff _1_ C=clk_i D=open_i Q=d"
    pj_a_cycle(library, module("d,q", *cells), {"open_i": every(5), "copy_q": every(5, 2)})
    with pytest.raises(CheckError, match="copy_q differs"):
        pj_a_cycle(library, module("d,q", *cells), {"open_i": every(5), "copy_q": every(5, 1)})


ALWAYS, OPEN = ("1'h1", every(1)), ("open_i", every(5))


@pytest.mark.parametrize(
    ("pins", "pj"),
    [
        ({"read_i": OPEN, "read_address_i": OPEN}, 100 / 5),
        ({"write_i": OPEN, "read_address_i": OPEN}, 1000 / 5 + 100),
        ({"write_i": OPEN, "read_i": ALWAYS, "address_i": OPEN}, 1000 / 5 + 100 * 4 / 5),
        ({"read_i": ALWAYS, "read_address_i": OPEN, "value_i": OPEN}, 100 + 2 / 5),
    ],
)
def test_a_memory_costs_its_accesses_and_its_changing_data(library, pins, pj):
    connections = " ".join(f"{pin}={net}" for pin, (net, _) in pins.items())
    signals = {f"u_ram.{pin}": values for pin, (_, values) in pins.items()}
    signals |= {"open_i": every(5), "u_count.bit_q": every(2)}
    text = module("d,q", *toggler(), f"some_memory u_ram clk_i=clk_i {connections}")
    found = pj_a_cycle(library, text, signals, {"u_ram": ("ram", Price(1, 100, 1000, 1, 20))})
    assert (found["ram", "ram"], found["ram", "leakage"]) == pytest.approx((pj, 0.002))


def test_every_gate_of_a_real_library_follows_its_function():
    library = OSU018.library()
    plain = [cell for cell in library.cells.values() if not (cell.state or cell.has_three_states)]
    assert len(plain) > 20
    for cell in plain:
        connections = " ".join(f"{pin}={pin}" for pin in cell.pins)
        text = module(",".join(cell.pins), f"{cell.name} g {connections}")
        netlist = read_netlist(text, "core", library)
        nets = {pin: net for pin, (net,) in netlist.cells[0].nets.items()}
        given = [name for name, pin in cell.pins.items() if pin.direction == "input"]
        for bits in product((0, 1), repeat=len(given)):
            levels, values = dict(zip(given, bits, strict=True)), np.zeros((16, 1), np.uint64)
            values[[nets[name] for name in given], 0] = bits
            Circuit(netlist).settle(values)
            for name in cell.pins.keys() - levels.keys():
                assert values[nets[name], 0] & 1 == cell.pins[name].function.probability(levels)


def test_vectors_constants_and_assignments_are_followed(library):
    text = module("[4:1] v,\\a.b[7] ,w", "some_memory m a_i={v[3:2],2'h2,w}")
    text = text.replace("endmodule", "assign w = \\a.b[7] ;\nassign \\a.b[7]  = open_i;\nendmodule")
    netlist = read_netlist(text.replace("wire [4", "output [4"), "core", library)
    second, third = netlist.outputs["v[1]"], netlist.outputs["v[2]"]
    assert netlist.memories == {"m": {"a_i": [netlist.inputs["open_i"], LOW, HIGH, second, third]}}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (module("d,q", *toggler())[:-20], "no whole module core"),
        (module("d", *toggler()), "wire q"),
        (module("d,q", "not a A=q Y=d", "not b A=d Y=q"), "loop"),
        (module("d").replace("wire", "reg"), "no cell: 'reg d'"),
    ],
    ids=["cut off", "undeclared", "loop", "behavioural"],
)
def test_a_damaged_netlist_is_refused(library, text, said):
    with pytest.raises(CheckError, match=said):
        Circuit(read_netlist(text, "core", library))


@pytest.mark.cells
def test_the_reference_core_costs_what_opensta_says(libraries, tmp_path):
    def unpacked(name):
        return gzip.decompress((libraries / "reference" / f"{name}.gz").read_bytes()).decode()

    case = json.loads((libraries / "reference/case.json").read_text())
    library = read_library([libraries / f"{case['library']}.gz"])
    # As ports, the wires keep their names.
    text = re.sub(r"(?m)^  wire ", "  output ", unpacked("netlist.v"))
    netlist = read_netlist(text, case["top"], library)
    (tmp_path / "activity.vcd").write_text(unpacked("activity.vcd"))
    nets, end_ps = netlist.inputs | netlist.outputs, case["cycles"] * case["clock_period_ns"] * 1000
    toggles, high = np.zeros(netlist.size), np.zeros(netlist.size)
    for signal in Waveform(str(tmp_path / "activity.vcd")).all_vars():
        if signal.full_name == f"{case['vcd_scope']}.{signal.name}":
            times, levels = np.array(list(signal.tv)).T
            toggles[nets[signal.name]] = np.count_nonzero(np.diff(levels))
            high[nets[signal.name]] = levels @ np.diff(times, append=end_ps) / end_ps
    high[HIGH] = 1
    pj = dict.fromkeys(LOGIC_PARTS, 0)
    for charge in charges(Circuit(netlist), library.voltage, high):
        if charge.part in pj:
            pj[charge.part] += charge.pj @ toggles[charge.nets]
    watts = {part: spent / end_ps for part, spent in pj.items()}
    leakage = sum(cells.cell.leakage_nw * len(cells.names) for cells in netlist.cells) / 1e9
    report = (libraries / "reference/power-corrected.txt").read_text()
    lines = re.findall(r"(?m)^(Sequential|Combinational|Total)((?: +\S+){4})", report)
    theirs = {name: list(map(float, figures.split())) for name, figures in lines}
    ours = sum(watts.values()) + leakage
    print(f"{ours:.5e} W, {ours / theirs['Total'][3] - 1:+.2%} from OpenSTA", watts, leakage)
    assert ours == pytest.approx(theirs["Total"][3], rel=0.01)
    assert watts["combinational"] == pytest.approx(sum(theirs["Combinational"][:2]), rel=0.03)
