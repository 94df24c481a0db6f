import pytest

from isosim.errors import HazardError
from isosim.machines.cortex_m4.engine.core import run_kernel
from isosim.machines.cortex_m4.model.thumb import Instruction, Kernel, Mnemonic, Register, Section

R0, R1, R2, R3, R4, R5, *_ = Register
SP, LR, PC = Register.SP, Register.LR, Register.PC
LDR, STR, MOV = Mnemonic.LDR, Mnemonic.STR, Mnemonic.MOV
ANSWER = [(LDR, R2, R1, 0), (STR, R2, R0, 0)]


def run(body, overlap=True, leave=(*ANSWER, (Mnemonic.POP, R4, PC))):
    parts = {"entry": [(Mnemonic.PUSH, R4, LR)], "body": body, "return": leave}
    sections = (
        Section(name, tuple(Instruction(line[0], line[1:]) for line in lines))
        for name, lines in parts.items()
    )
    return run_kernel(Kernel(1, 4, 1, tuple(sections)), [7], overlap)


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ([(MOV, R2, 1), (MOV, R3, 2), (Mnemonic.UMAAL, R2, R3, R1, R1)], 3),
        ([(LDR, R2, R1, 0)], 2),
        ([(LDR, R2, R1, 0), (LDR, R3, R1, 4), (STR, R2, R0, 0)], 4),
        ([(LDR, R2, R1, 0), (MOV, R4, 0), (LDR, R3, R1, 4)], 5),
        ([(STR, R1, R0, 0), (LDR, R2, R0, 0), (LDR, R3, R2, 0)], 5),
        ([(Mnemonic.LDM, R1, R2, R3, R4)], 4),
        ([(Mnemonic.LDM, R1, R2, R3), (LDR, R4, R1, 0)], 5),
    ],
    ids=["umaal", "load", "run", "broken run", "loaded address", "ldm", "after ldm"],
)
def test_consecutive_loads_take_one_cycle_more_than_their_number(body, cycles):
    assert run(body).sections["body"].cycles == cycles


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        pytest.param([(STR, R1, R0, 0)], 1, id="lone store"),
        pytest.param([(STR, R1, R0, 0)] * 3, 3, id="stores"),
        pytest.param(
            [(LDR, R2, R1, 0), (STR, R2, R0, 0), (LDR, R3, R1, 4)], 2 + 1 + 2, id="load after store"
        ),
        pytest.param([(MOV, R2, 5), (STR, R2, R0, 0)], 1 + 1, id="computed data"),
        pytest.param([(MOV, R2, R0), (STR, R1, R2, 0)], 1 + 2, id="store to computed address"),
        pytest.param([(MOV, R2, R1), (LDR, R3, R2, 0)], 1 + 3, id="load from computed address"),
        pytest.param(
            [(MOV, R2, R1), (Mnemonic.LDM, R2, R3, R4)], 1 + 4, id="ldm from computed address"
        ),
        pytest.param(
            [(MOV, R2, R1), (MOV, R4, 0), (LDR, R3, R2, 0)],
            1 + 1 + 2,
            id="address computed earlier",
        ),
        pytest.param(
            [(STR, R0, R0, 0), (LDR, R2, R0, 0), (STR, R1, R2, 0)],
            1 + 2 + 2,
            id="store to loaded address",
        ),
    ],
)
def test_stores_and_fresh_addresses_follow_arms_rule(body, cycles):
    assert run(body).sections["body"].cycles == cycles


def test_without_overlap_each_access_takes_two_cycles():
    assert run(ANSWER, overlap=False).sections["body"].cycles == 4


def test_a_run_counts_its_entry_and_its_return():
    result = run([])
    assert (result.value, result.stack_bytes) == (7, 8)
    assert result.total == (3 + 3 + 5, 0, 3, 3)


@pytest.mark.parametrize(
    ("body", "kind", "cycle"),
    [
        ([(MOV, R5, 0)], "calling convention", 12),
        ([(MOV, R2, R3)], "unwritten register", 3),
        ([(Mnemonic.ADCS, R2, R1, 0)], "unwritten register", 3),
        ([(LDR, R2, R1, 16)], "bad address", 3),
        ([(STR, R1, R1, 0)], "bad address", 3),
        ([(STR, R1, R0, 4)], "bad address", 3),
        ([(STR, R1, SP, 8)], "bad address", 3),
        ([*ANSWER, (Mnemonic.POP, R4, PC)], "bad instruction", 11),
    ],
)
def test_a_planted_fault_is_named_with_its_cycle(body, kind, cycle):
    with pytest.raises(HazardError) as caught:
        run(body)
    assert (caught.value.kind, caught.value.cycle) == (kind, cycle)


def test_a_result_word_that_is_never_written_is_an_error():
    with pytest.raises(HazardError, match="no value"):
        run([], leave=[(Mnemonic.POP, R4, PC)])
