"""The exported kernels, through GNU's assembler and the Unicorn emulator."""

import subprocess
from itertools import product
from random import Random
from typing import NamedTuple

import gmpy2
import pytest
import unicorn
from unicorn import arm_const as arm

from isosim.algorithms.curves.nist import nist_curves
from isosim.algorithms.primes import NAMED_PRIMES, Prime
from isosim.design.point import resolve
from isosim.machines.cortex_m4.compiler.kernels import field_kernels, product_kernel, square_kernel
from isosim.machines.cortex_m4.compiler.products import METHODS
from isosim.machines.cortex_m4.engine.core import run_kernel
from isosim.machines.cortex_m4.engine.operations import TESTS
from isosim.machines.cortex_m4.model.sources import assembly
from tests.support import TOY21, TOY128, sets

FLASH, RAM, SIZE = 0x0800_0000, 0x2000_0000, 0x10_0000
RESULT, LEFT, RIGHT, STACK = (RAM + 0x1000 * at for at in (1, 2, 3, 8))
RETURN = FLASH + SIZE - 4
PRESERVED = {getattr(arm, f"UC_ARM_REG_R{n}"): 0x5AFE_0000 + n for n in range(4, 12)}
PRESERVED[arm.UC_ARM_REG_SP] = STACK


class Call(NamedTuple):
    value: int
    loads: int
    stores: int
    stack_bytes: int
    flags: int


def assemble(source, name, mark=""):
    objects, binary = source.with_suffix(".o"), source.with_name(f"{name}.bin")
    subprocess.run(["arm-none-eabi-as", "--fatal-warnings", "-o", objects, source], check=True)
    only = f"--only-section=.text.fp{mark}_{name}"
    subprocess.run(["arm-none-eabi-objcopy", "-O", "binary", only, objects, binary], check=True)
    return binary.read_bytes()


class Board:
    def __init__(self, code, kernel):
        self.sizes = 4 * kernel.operand_words, 4 * kernel.result_words
        self.core = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB | unicorn.UC_MODE_MCLASS)
        self.core.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
        self.core.mem_map(FLASH, SIZE, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.core.mem_map(RAM, SIZE)
        self.core.mem_write(FLASH, code)
        self.core.hook_add(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, self._watch)

    def _watch(self, core, access, address, *_):
        (self.written if access == unicorn.UC_MEM_WRITE else self.read).append(address)

    def call(self, operands, result=RESULT):
        core, (operand_bytes, result_bytes) = self.core, self.sizes
        self.read, self.written = [], []
        core.mem_write(RAM, b"\xa5" * (STACK - RAM))
        for address, value in zip((LEFT, RIGHT), operands, strict=False):
            core.mem_write(address, value.to_bytes(operand_bytes, "little"))
        pointers = {arm.UC_ARM_REG_R0: result, arm.UC_ARM_REG_R1: LEFT, arm.UC_ARM_REG_R2: RIGHT}
        for register, value in (PRESERVED | pointers | {arm.UC_ARM_REG_LR: RETURN | 1}).items():
            core.reg_write(register, value)
        core.emu_start(FLASH | 1, RETURN)
        assert {one: core.reg_read(one) for one in PRESERVED} == PRESERVED, "calling convention"
        stack = [one for one in self.written if not result <= one < result + result_bytes]
        assert all(RIGHT + 0x1000 <= one < STACK for one in stack), "a stray write"
        value = int.from_bytes(core.mem_read(result, result_bytes), "little")
        flags = core.reg_read(arm.UC_ARM_REG_APSR) >> 28
        return Call(value, len(self.read), len(self.written), STACK - min(stack), flags)


def expected(name, p, radix, a, b=0):
    a, b = gmpy2.mpz(a), gmpy2.mpz(b)
    if name in ("multiply", "square"):
        total = a * (b if name == "multiply" else a)
        return (total + total * gmpy2.invert(-p, radix) % radix * p) // radix
    if name.startswith("if_"):
        return b if (a % 2 and a != p if name == "if_odd" else a % p == 0) else 0
    return {"add": a + b, "subtract": a - b, "copy": a}[name] % (2 * p)


def check_source(source, p, kernels, random_cases=6, mark=""):
    random, radix = Random(p), 1 << 32 * kernels["copy"].operand_words
    edges = [0, 1, p, 2 * p - 1, (1 << p.bit_length()) - 1]
    top = 1 << p.bit_length() - 1  # These differ from 0 and from p in their highest word alone.
    for name, kernel in kernels.items():
        code = assemble(source, name, mark)
        assert len(code) == kernel.code_bytes
        board = Board(code, kernel)
        drawn = [[random.randrange(2 * p) for _ in "ab"] for _ in range(random_cases)]
        for case in (*product(edges, repeat=kernel.operands), (top, 1), (p - top, 1), *drawn):
            operands = case[: kernel.operands]
            call, model = board.call(operands), run_kernel(kernel, operands)
            assert call.value == model.value == expected(name, p, radix, *operands), name
            assert (call.loads, call.stores) == (model.total.loads, model.total.stores)
            assert call.stack_bytes == model.stack_bytes
            if model.flags:
                assert f"{call.flags:04b}" == "".join(map(str, model.flags))
        for alias in (LEFT, RIGHT)[: kernel.operands]:
            assert board.call(operands, alias).value == model.value


def write(tmp_path, kernels):
    (tmp_path / "field.S").write_text("\n".join(assembly(kernels)) + "\n")
    return tmp_path / "field.S"


@pytest.mark.parametrize("prime", ["p434", "p503", "p610", "p751"])
def test_exported_kernels_give_the_models_and_gmpy2s_values(cli, tmp_path, prime):
    assert cli("export", *sets(preset="seo2021", prime=prime), "--out", "m4").exit_code == 0
    p = Prime(*NAMED_PRIMES[prime]).value
    kernels = field_kernels(p, "refined-operand-caching")
    check_source(
        tmp_path / "m4/field.S", p, {name: kernels[name] for name in kernels.keys() - TESTS.keys()}
    )


def test_an_export_of_ecdsa_has_the_tests_and_both_moduli(cli, tmp_path):
    assert cli("export", *sets(machine="cortex-m4", workload="ecdsa"), "--out", "m4").exit_code == 0
    curve, folder = nist_curves()["P-256"], tmp_path / "m4"
    for mark, p in (("", curve.p), ("_m2", curve.order)):
        kernels = field_kernels(p, "refined-operand-caching")
        check_source(folder / f"field{mark}.S", p, kernels, random_cases=2, mark=mark)
    (folder / "both.c").write_text(
        '#include "field.h"\n#include "field_m2.h"\n'
        "fp_t a = FP_ONE;\nfp_m2_t b = FP_M2_ONE;\n"
        "void both(void) { fp_if_zero(a, a, a); fp_m2_square(b, b); }\n"
    )
    subprocess.run(["cc", "-Wall", "-Werror", "-c", "both.c"], cwd=folder, check=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "p", [Prime(**TOY21).value, Prime(**TOY128).value, 2**224 - 2**96 + 1], ids=int.bit_length
)
def test_every_method_assembles_and_runs_for_other_primes(tmp_path, method, p):
    kernels = field_kernels(p, method)
    if method != "refined-operand-caching":  # The other kernels do not depend on the method.
        kernels = {name: kernels[name] for name in ("multiply", "copy")}
    check_source(write(tmp_path, kernels), p, kernels, random_cases=2)


def test_the_bare_product_and_square_run_too(tmp_path):
    kernels = {"product": product_kernel(8, "refined-operand-caching"), "square": square_kernel(8)}
    source, value = write(tmp_path, kernels), 2**255 - 19
    for name, kernel in kernels.items():
        board = Board(assemble(source, name), kernel)
        assert board.call([value] * kernel.operands).value == value**2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("adcs.w", "adds.w", "add"), ("pop.w {r4, r5", "pop.w {r3, r5", "calling convention")],
)
def test_a_planted_fault_in_the_assembly_is_caught(tmp_path, old, new, message):
    p = Prime(**TOY128).value
    kernels = field_kernels(p, "refined-operand-caching")
    source = write(tmp_path, kernels)
    source.write_text(source.read_text().replace(old, new, 1))
    with pytest.raises(AssertionError, match=message):
        check_source(source, p, kernels)


def test_the_header_is_c_and_holds_the_montgomery_constants(tmp_path):
    files = (
        resolve({"machine": "cortex-m4", "workload": "sidh", "prime": TOY128}).build().software()
    )
    (tmp_path / "field.h").write_text(files["field.h"])
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "field.h"\n'
        "const fp_t values[] = {FP_MODULUS, FP_ONE, FP_R_SQUARED};\n"
        "int main(void) { return fwrite(values, sizeof values, 1, stdout) != 1; }\n"
    )
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
    subprocess.run(["cc", *flags, "-o", "main", "main.c"], cwd=tmp_path, check=True)
    printed = subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout
    p = Prime(**TOY128).value
    values = [int.from_bytes(printed[at : at + 20], "little") for at in (0, 20, 40)]
    assert values == [p, pow(2, 160, p), pow(2, 320, p)]
    assert "void fp_square(fp_t result, const fp_t a);" in files["field.h"]
