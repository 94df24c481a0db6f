"""A test bench of several pipelines, whose every result is compared with plain integers."""

import random
import subprocess
from pathlib import Path

import jinja2

import isosim
from isosim.machines.systolic.units.multiplier.folding import pipeline as package

SOURCES = Path(isosim.__file__).parent

TOP = """{% from "instance.sv.j2" import pipeline %}
{% for unit, technology in cases %}
module pipeline_{{ loop.index0 }} (
    input logic clk_i, rst_i, start_i,
    // verilator lint_off UNUSEDSIGNAL
    input logic continues_i,
    // verilator lint_on UNUSEDSIGNAL
    input logic [{{ unit.operand_bits - 1 }}:0] a_i, b_i,
    output logic [{{ unit.modulus.bit_length() }}:0] result_o
);
{{ pipeline("one", unit, technology, "start_i", "continues_i", "a_i", "b_i", "result_o") }}
endmodule
{% endfor %}
"""

BENCH = """module bench;
  logic clk = 0;
  int cycle = 0;

  initial forever #1 clk = !clk;
{% for unit, _ in cases %}
{% set n, bits, result_bits = loop.index0, unit.operand_bits, unit.modulus.bit_length() + 1 %}
  logic [{{ 3 + 2 * bits + result_bits - 1 }}:0] vectors_{{ n }}[0:{{ cycles - 1 }}];
  logic start_{{ n }}, continues_{{ n }}, check_{{ n }};
  logic [{{ bits - 1 }}:0] a_{{ n }}, b_{{ n }};
  logic [{{ result_bits - 1 }}:0] expected_{{ n }}, result_{{ n }};

  initial $readmemh("vectors_{{ n }}.hex", vectors_{{ n }});
  assign {start_{{ n }}, continues_{{ n }}, check_{{ n }}, a_{{ n }}, b_{{ n }}, expected_{{ n }}}
      = vectors_{{ n }}[cycle];
  pipeline_{{ n }} u_{{ n }} (
      clk, cycle < 1, start_{{ n }}, continues_{{ n }}, a_{{ n }}, b_{{ n }}, result_{{ n }});
  always @(posedge clk)
    if (check_{{ n }}) $display("{{ n }} %0d", result_{{ n }} === expected_{{ n }});
{% endfor %}
  always @(posedge clk) if (cycle == {{ cycles - 1 }}) $finish; else cycle <= cycle + 1;
endmodule
"""


def reduced(unit, number):
    """What the docstring of `Reduction` says."""
    p, (montgomery_bits, folds) = unit.modulus, unit.reduction
    for _ in range(folds):
        number -= p * (number >> p.bit_length())
    radix = 1 << montgomery_bits
    return (number + number * pow(-p, -1, radix) % radix * p) // radix


def operand(unit, rng):
    """Often at an end of its range, or with the long runs of ones that carries cross."""
    p, bound = unit.modulus, unit.operand_bound * unit.modulus
    low, high = sorted(rng.choices(range(unit.operand_bits + 1), k=2))
    multiple = rng.randrange(unit.operand_bound) * p + rng.randrange(-2, 3)
    runs = (1 << high) - (1 << low), (1 << high) - 1, (1 << high) + 1
    return rng.choice([bound - 1, 0, 1, multiple, *runs, *[rng.randrange(bound)] * 3]) % bound


def vectors(unit, cycles, rng):
    """A word for each cycle. Between passes, the operands are noise."""
    bits, result_bits = unit.operand_bits, unit.modulus.bit_length() + 1
    flags = 2 * bits + result_bits
    words = [rng.getrandbits(2 * bits) << result_bits for _ in range(cycles)]
    cycle = 1
    while cycle + unit.interval + unit.latency < cycles - 1:
        total = 0
        for continues in reversed(range(rng.randint(1, unit.terms))):
            a, b = operand(unit, rng), operand(unit, rng)
            total += a * b
            words[cycle] &= 1 << flags | (1 << result_bits) - 1
            words[cycle] |= (4 | continues << 1) << flags | (a << bits | b) << result_bits
            cycle += unit.interval
        result = reduced(unit, total)
        assert result < 2 * unit.modulus
        words[cycle - unit.interval + unit.latency] |= 1 << flags | result
        cycle += rng.choice([0, 0, 0, 1, 2])
    return words


def write(folder, cases, change=lambda text: text):
    """Writes pipelines.sv, with all the modules that it needs."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(package.__name__, ""),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    modules = {"isosim_tile", "isosim_optional_register", *cases[0][0].modules}
    texts = [next(SOURCES.rglob(f"{name}.sv")).read_text("utf-8") for name in sorted(modules)]
    texts.append(environment.from_string(TOP).render(cases=cases))
    (folder / "pipelines.sv").write_text(change("\n".join(texts)), "utf-8")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wrong_cases(folder, cases, simulator, cycles=400, change=lambda text: text):
    """The places of the pipelines that give a wrong result."""
    write(folder, cases, change)
    rng = random.Random(1)
    for place, (unit, _) in enumerate(cases):
        lines = (f"{word:x}\n" for word in vectors(unit, cycles, rng))
        (folder / f"vectors_{place}.hex").write_text("".join(lines), "utf-8")
    bench = jinja2.Template(BENCH, keep_trailing_newline=True).render(cases=cases, cycles=cycles)
    (folder / "bench.sv").write_text(bench, "utf-8")
    files = "pipelines.sv", "bench.sv"
    if simulator == "icarus":
        run(folder, "iverilog", "-g2012", "-s", "bench", "-o", "bench.vvp", *files)
        output = run(folder, "vvp", "bench.vvp")
    else:
        options = "--binary", "--timing", "-Wall", "-Wno-DECLFILENAME", "--top-module", "bench"
        unoptimised = "-MAKEFLAGS", "OPT_FAST=-O0"
        run(folder, "verilator", *options, *unoptimised, "--unroll-count", "2048", *files)
        output = run(folder, "obj_dir/Vbench")
    results = [line.split() for line in output.splitlines() if line[0].isdigit()]
    assert {int(place) for place, _ in results} == set(range(len(cases)))
    return sorted({int(place) for place, is_right in results if is_right != "1"})
