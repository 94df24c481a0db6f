"""Each bound of a folding core: values at its edge pass, and the next ones are a hazard."""

from dataclasses import dataclass, replace
from functools import partial

import pytest

from isosim.caches import clear_caches
from isosim.design.point import resolve
from isosim.errors import HazardError
from isosim.machines.systolic.engine.native import native_engine
from isosim.machines.systolic.engine.reference import SystolicReference
from isosim.machines.systolic.model.machine import SystolicMachine
from isosim.machines.systolic.rtl.hardware import hardware
from isosim.machines.systolic.units.multiplier.folding.kind import FoldingMultiplier
from isosim.models.arithmetic import Arithmetic
from isosim.models.opcodes import Exact, Kind, Step
from isosim.models.reduction import Reduction
from isosim.models.technologies.devices import named_devices
from isosim.rtl.flows.tools import make
from isosim.rtl.package import package_files, write_files
from isosim.simulator.engine import Transaction
from tests.machines.systolic.edge_operands import (
    FORMS,
    PORT,
    Case,
    edge_cases,
    first_word,
    image_of,
    machine_of,
    opcodes_of,
)
from tests.machines.systolic.random_designs import CANDIDATES, FormKeys, prime_of
from tests.support import long, slow

ENGINES = native_engine, SystolicReference
FRIENDLY, CRANDALL = 5 * 2**32 - 1, 2**40 - 213
EVERY_UNIT = {"tests": True, "inversion_unit": True}


def meaning(machine, opcode, operands):
    """The residues of its result's registers, by the opcode's name and not by its steps."""
    p, (left, right, *rest) = machine.modulus, operands
    (a, ai), (b, bi) = ((*word, 0)[:2] for word in (left, right))
    scale = pow(2, machine.montgomery_bits, p)
    if opcode.kind is Kind.INVERT:
        return [pow(a, p - 2, p) * scale**2 % p, 0][: opcode.parts]
    if opcode.kind in (Kind.IF_ZERO, Kind.IF_ODD):
        passes = a % p == 0 if opcode.kind is Kind.IF_ZERO else a % p % 2
        return [part * passes % p for part in right]
    if opcode.kind in (Kind.ADD, Kind.SUBTRACT):
        sign = 1 if opcode.kind is Kind.ADD else -1
        return [(x + sign * y) % p for x, y in zip(left, right, strict=True)]
    other = rest[0][0] * rest[1][0] if rest else 0
    parts = {
        "multiply": (a * b - ai * bi, a * bi + ai * b),
        "square": (a * a - ai * ai, 2 * a * ai),
        "scale": (a * b, ai * b),
        "multiply_reals": (a * b, 0),
        "sum_of_products": (other + a * b,),
        "difference_of_products": (other - a * b,),
    }[opcode.name]
    return [part * pow(scale, -1, p) % p for part in parts[: opcode.parts]]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("prime_form", CANDIDATES)
def test_every_opcode_is_right_at_the_edges_of_its_bounds(prime_form, form):
    p = prime_of(prime_form, 62)
    machine = machine_of(p, form, **EVERY_UNIT | {"tests": prime_form != "crandall"})
    cases, parts = list(edge_cases(machine)), machine.arithmetic.parts
    assert {case.opcode for case in cases} == set(opcodes_of(machine))
    image = image_of(machine, cases)
    native, simpy = (engine(machine, image).run(PORT, 0, trace=True) for engine in ENGINES)
    assert native == simpy
    assert len(native.writes) == parts * len(cases)
    for at, (opcode, operands, bound) in enumerate(cases):
        values = [write.value for write in native.writes[parts * at : parts * (at + 1)]]
        assert max(values) < max(1, bound * p)
        assert [value % p for value in values] == meaning(machine, opcode, operands)


@pytest.mark.parametrize(
    ("p", "tests", "form"),
    [
        *(slow(FRIENDLY, True, form) for form in ("lazy sums", "karatsuba", "paired")),
        slow(CRANDALL, False, "lazy"),
        *(long(CRANDALL, False, form) for form in FORMS if form != "lazy"),
        *(long(prime_of("general", 40), True, form) for form in FORMS),
    ],
)
def test_verilator_makes_the_same_writes_there(p, tests, form, tmp_path):
    machine, device = machine_of(p, form, inversion_unit=True, tests=tests), "lfe5u-85f"
    image, target = image_of(machine, list(edge_cases(machine))), named_devices()[device]
    run = native_engine(machine, image).run(PORT, 0, trace=True)
    options = {"top": "core", "clock_mhz": None, "device": target, "notes": ()}
    done = Transaction("edges", PORT, {}, 0, run, {run.writes[-1].register: run.writes[-1].value})
    core = hardware(machine, target.technology)
    write_files(tmp_path, package_files(core, image, [done], **options))
    assert f"{len(run.writes)} writes" in make(tmp_path, "test")


def hazards(run):
    """What it raises on each engine, which must be the same."""
    found = set()
    for engine in ENGINES:
        with pytest.raises(HazardError) as caught:
            run(engine)
        found.add((caught.value.kind, caught.value.cycle, caught.value.detail))
    assert len(found) == 1, found
    return found.pop()


P = FRIENDLY


@pytest.mark.parametrize(
    ("form", "name", "operands", "detail"),
    [
        ("lazy", "add", [[4 * P - 1], [1]], "a sum is not below 4p"),
        ("lazy", "subtract_2p", [[2 * P], [0]], "a difference is not below 4p"),
        ("lazy", "subtract_2p", [[2 * P], [2 * P]], "a subtrahend is not below 2p"),
        ("lazy", "if_zero", [[2 * P], [0]], "an operand is not below 2p"),
        ("lazy", "if_odd", [[2 * P], [0]], "an operand is not below 2p"),
        ("lazy", "invert", [[2 * P], [2 * P]], "an operand is not below 2p"),
        ("paired", "add", [[0, 8 * P], [0, 8 * P]], "a sum is not below 16p"),
        ("paired", "subtract_8p", [[0, 8 * P + 1], [0, 1]], "a difference is not below 16p"),
        ("paired", "subtract_4p", [[0, 0], [0, 4 * P]], "a subtrahend is not below 4p"),
        ("karatsuba", "if_zero", [[2 * P, 0], [0, 0]], "an operand is not below 2p"),
        ("karatsuba", "invert", [[2 * P, 0], [2 * P, 0]], "an operand is not below 2p"),
    ],
)
def test_the_first_value_beyond_a_bound_is_an_overflow(form, name, operands, detail):
    machine = machine_of(P, form, **EVERY_UNIT)
    (opcode,) = (each for each in opcodes_of(machine) if each.name == name)
    image = image_of(machine, [Case(opcode, tuple(map(tuple, operands)))])
    found = hazards(lambda engine: engine(machine, image).run(PORT, 0))
    assert found == ("overflow", first_word(machine) + machine.read_latency, detail)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_host_fills_a_register_to_its_bound_and_a_real_part_clears_its_word(engine):
    machine = machine_of(P, "paired")
    core = engine(machine, image_of(machine, []))
    core.write(5, 16 * P - 1)
    assert (core.read(4), core.read(5)) == (None, 16 * P - 1)
    core.write(4, 7)
    assert (core.read(4), core.read(5)) == (7, 0)
    for value in 16 * P, -1:
        with pytest.raises(HazardError, match="overflow at cycle 0: register 5 cannot hold"):
            core.write(5, value)


GUARDED = [name for name, keys in FORMS.items() if keys["guard_bits"]]


@pytest.mark.parametrize("form", GUARDED)
@pytest.mark.parametrize("p", [prime_of("general", 40), CRANDALL])
def test_a_reduction_that_is_too_short_is_caught(p, form, monkeypatch):
    machine = machine_of(p, form, guard_bits=5)
    image, (_, folds) = image_of(machine, list(edge_cases(machine))), machine.unit.reduction
    # With this R, the largest product over R alone is at least 2p.
    too_few = ((64 * p - 1) ** 2 // (2 * p)).bit_length() - 1
    wrong = Reduction(folds=folds - 1) if folds else Reduction(too_few)
    monkeypatch.setattr(FoldingMultiplier, "reduction", wrong)
    kind, _, detail = hazards(lambda engine: engine(machine, image).run(PORT, 0))
    assert (kind, detail) == ("overflow", "a reduced product is not below 2p")


def compiled(form, seed=0):
    keys = {"workload": f"{FormKeys.__module__}:FormKeys", "multiplier": "folding"}
    build = resolve(keys | FORMS[form] | {"formula_seed": seed}).build()
    return build.machine, build.image


def run_on_largest_inputs(machine, image, engine):
    """The host gives each variable the most that an earlier routine could have left in it."""
    core, (port,) = engine(machine, image), image.tasks.values()
    for registers in port.inputs.values():
        for register in registers:
            bound = machine.arithmetic.variable_bound(degree=len(registers))
            core.write(register, bound * machine.modulus - 1 - register)
    return core.run(port, key=5, trace=True)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", GUARDED)
def test_a_compiled_program_takes_variables_at_the_edge_of_their_bound(form, seed):
    native, simpy = (run_on_largest_inputs(*compiled(form, seed), engine) for engine in ENGINES)
    assert native == simpy


@pytest.fixture
def _fresh_caches():
    clear_caches()
    yield
    clear_caches()


@pytest.mark.usefixtures("_fresh_caches")
@pytest.mark.parametrize("kind", [Exact.SUM, Exact.DIFFERENCE])
@pytest.mark.parametrize("form", GUARDED)
def test_a_compiler_that_takes_a_result_for_one_bit_smaller_is_caught(form, kind, monkeypatch):
    def hopeful(step, left, right, true_bound=Step.bound):
        bound = true_bound(step, left, right)
        return bound and (-(-bound // 2) if step.kind is kind else bound)

    monkeypatch.setattr(Step, "bound", hopeful)
    assert hazards(partial(run_on_largest_inputs, *compiled(form)))[0] == "overflow"


@dataclass(frozen=True)
class Narrower(Arithmetic):
    """Registers of one bit less, around the same pipelines."""

    @property
    def register_bound(self):
        return super().register_bound // 2

    @property
    def factor_bound(self):
        return super().factor_bound * 2


@pytest.mark.parametrize("form", GUARDED)
def test_a_register_that_is_one_bit_too_narrow_is_caught(form, monkeypatch):
    machine, image = compiled(form)
    monkeypatch.setattr(SystolicMachine, "arithmetic", Narrower(**vars(machine.arithmetic)))
    narrow = replace(machine)
    assert narrow.register_bits == (2 * narrow.modulus - 1).bit_length() - 1 + narrow.guard_bits
    kind, _, detail = hazards(partial(run_on_largest_inputs, narrow, image))
    assert kind == "overflow"
    assert detail.endswith(f"is not below {narrow.arithmetic.register_bound}p")
