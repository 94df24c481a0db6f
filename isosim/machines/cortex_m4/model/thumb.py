"""The Thumb-2 instructions of the field kernels. There is no branch, so time is constant."""

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

WORD_BITS = 32
WORD_BYTES = 4
ONES = (1 << WORD_BITS) - 1

INSTRUCTION_BYTES = 4
"""Only wide encodings are used, which keeps every instruction in one aligned fetch."""


class Register(IntEnum):
    """The sixteen core registers, by their numbers in the encoding."""

    R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, SP, LR, PC = range(16)


GENERAL = (*(Register(number) for number in range(13)), Register.LR)
CALLEE_SAVED = GENERAL[4:12]


class Mnemonic(Enum):
    """Each value is the instruction's form in Arm's unified syntax."""

    MOVW = "movw {0}, {1}"
    MOVT = "movt {0}, {1}"
    MOV = "mov.w {0}, {1}"
    MVN = "mvn.w {0}, {1}"
    ADDW = "addw {0}, {1}, {2}"
    SUBW = "subw {0}, {1}, {2}"
    ADDS = "adds.w {0}, {1}, {2}"
    ADCS = "adcs.w {0}, {1}, {2}"
    SUBS = "subs.w {0}, {1}, {2}"
    SBCS = "sbcs.w {0}, {1}, {2}"
    SBC = "sbc.w {0}, {1}, {2}"
    RSBS = "rsbs.w {0}, {1}, {2}"
    AND = "and.w {0}, {1}, {2}"
    ORR = "orr.w {0}, {1}, {2}"
    EOR = "eor.w {0}, {1}, {2}"
    BIC = "bic.w {0}, {1}, {2}"
    MUL = "mul {0}, {1}, {2}"
    UMULL = "umull {0}, {1}, {2}, {3}"
    UMAAL = "umaal {0}, {1}, {2}, {3}"
    LDR = "ldr.w {0}, [{1}, {2}]"
    STR = "str.w {0}, [{1}, {2}]"
    LDM = "ldm.w {0}, {{{rest}}}"
    LDM_NEXT = "ldm.w {0}!, {{{rest}}}"
    STM_NEXT = "stm.w {0}!, {{{rest}}}"
    PUSH = "push.w {{{all}}}"
    POP = "pop.w {{{all}}}"


def _operand_text(operand: int) -> str:
    if isinstance(operand, Register):
        return operand.name.lower()
    return f"#{operand}" if operand < 1 << 12 else f"#{operand:#x}"


class Instruction(NamedTuple):
    """One instruction. `str` gives it as the GNU assembler reads it."""

    mnemonic: Mnemonic
    operands: tuple[int, ...]
    """Each is a `Register`, or else an immediate."""

    def __str__(self) -> str:
        names = [_operand_text(operand) for operand in self.operands]
        return self.mnemonic.value.format(*names, all=", ".join(names), rest=", ".join(names[1:]))


class Section(NamedTuple):
    """A named part of a kernel, such as its product or its reduction."""

    name: str
    instructions: tuple[Instruction, ...]


@dataclass(frozen=True, eq=False)
class Kernel:
    """A function under the Arm calling convention. It takes pointers: the result's comes first."""

    operands: int
    operand_words: int
    result_words: int
    sections: tuple[Section, ...]

    @property
    def code_bytes(self) -> int:
        """The size of the assembled function."""
        return INSTRUCTION_BYTES * sum(len(section.instructions) for section in self.sections)
