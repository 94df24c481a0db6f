"""The Cortex-M4's registers, flags and memory, and what each instruction does to them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from isosim.errors import HazardError
from isosim.machines.cortex_m4.model.thumb import (
    CALLEE_SAVED,
    ONES,
    WORD_BITS,
    WORD_BYTES,
    Instruction,
    Kernel,
    Mnemonic,
    Register,
)
from isosim.machines.cortex_m4.model.timing import REFILL_CYCLES
from isosim.models.words import join, split

_RESULT, _OPERANDS, _STACK_TOP = 0x2001_0000, (0x2001_1000, 0x2001_2000), 0x2001_0000 - 0x1000
_RETURN_ADDRESS = 0x0800_0001
_SIGN = WORD_BITS - 1


class Flags(NamedTuple):
    """The condition flags N, Z, C and V, each 0 or 1."""

    negative: int
    zero: int
    carry: int
    overflow: int


class Counts(NamedTuple):
    """What some instructions took. A product is one of two 32-bit words."""

    cycles: int = 0
    products: int = 0
    loads: int = 0
    """In words, as are the stores."""
    stores: int = 0


class KernelRun(NamedTuple):
    """The result of one call of a kernel, and its cost as a whole and by section."""

    value: int
    total: Counts
    """From the first instruction to the end of the return."""
    sections: dict[str, Counts]
    stack_bytes: int
    flags: Flags | None


def run_kernel(kernel: Kernel, operands: Sequence[int], overlap: bool = True) -> KernelRun:
    """Calls a kernel on these operands, with the timing that `model/timing.py` describes.

    Without `overlap` the timing is the paper's: every LDR and STR takes two cycles, wherever it
    stands. Raises `HazardError` if the kernel does what the calling convention leaves undefined.
    """
    core = _Core(kernel, operands, overlap)
    sections = {}
    for name, instructions in kernel.sections:
        before = core.counts.copy()
        for instruction in instructions:
            core.execute(instruction)
        sections[name] = Counts(**(core.counts - before))
    core.check_return()
    words = [core.word(_RESULT + WORD_BYTES * at) for at in range(kernel.result_words)]
    stack_bytes = _STACK_TOP - core.lowest_stack
    return KernelRun(
        join(words, WORD_BITS), Counts(**core.counts), sections, stack_bytes, core.flags
    )


class _Core:
    """Whatever the calling convention leaves undefined is absent, so that using it is an error."""

    def __init__(self, kernel: Kernel, operands: Sequence[int], overlap: bool) -> None:
        self.counts: Counter[str] = Counter()
        self.flags: Flags | None = None
        self.lowest_stack = _STACK_TOP
        self._overlap = overlap
        self._preserved = {register: 0xCA11_0000 + register for register in CALLEE_SAVED}
        self._preserved[Register.SP] = _STACK_TOP
        pointers = (_RESULT, *_OPERANDS[: kernel.operands])
        self._registers: dict[int, int] = {
            Register.LR: _RETURN_ADDRESS,
            **dict(enumerate(pointers)),
        }
        self._registers.update(self._preserved.items())
        self._result = range(_RESULT, _RESULT + WORD_BYTES * kernel.result_words, WORD_BYTES)
        self._memory = {
            base + WORD_BYTES * at: word
            for base, value in zip(pointers[1:], operands, strict=True)
            for at, word in enumerate(split(value, kernel.operand_words, WORD_BITS))
        }
        self._previous: Instruction | None = None
        self._just_computed: tuple[int, ...] = ()
        """The registers that the previous instruction wrote, if it was arithmetic."""

    def execute(self, instruction: Instruction) -> None:
        if Register.PC in self._registers:
            self._fail("bad instruction", f"{instruction} follows the return")
        mnemonic, operands = instruction
        computed: tuple[int, ...] = ()
        match mnemonic:
            case Mnemonic.LDR | Mnemonic.STR:
                cycles = self._transfer_one(instruction)
            case Mnemonic.PUSH | Mnemonic.POP:
                cycles = self._transfer_many(mnemonic, Register.SP, operands)
            case Mnemonic.LDM | Mnemonic.LDM_NEXT | Mnemonic.STM_NEXT:
                cycles = self._transfer_many(mnemonic, operands[0], operands[1:])
            case Mnemonic.UMULL | Mnemonic.UMAAL:
                low, high, left, right = operands
                total = self._value(left) * self._value(right)
                if mnemonic is Mnemonic.UMAAL:
                    total += self._value(low) + self._value(high)
                self._registers[high], self._registers[low] = divmod(total, 1 << WORD_BITS)
                self.counts["products"] += 1
                cycles, computed = 1, (low, high)
            case _:
                target = operands[0]
                self._registers[target] = self._compute(instruction) & ONES
                cycles, computed = 1, (target,)
        self.counts["cycles"] += cycles
        self.lowest_stack = min(self.lowest_stack, self._registers[Register.SP])
        self._previous, self._just_computed = instruction, computed

    def check_return(self) -> None:
        for register, value in (*self._preserved.items(), (Register.PC, _RETURN_ADDRESS)):
            if self._registers.get(register) != value:
                self._fail("calling convention", f"{register.name} is wrong at the return")

    def word(self, address: int) -> int:
        if address not in self._memory or address < self._registers[Register.SP]:
            self._fail("bad address", f"there is no value at {address:#x}")
        return self._memory[address]

    def _value(self, operand: int) -> int:
        if not isinstance(operand, Register):
            return operand
        if operand not in self._registers:
            self._fail("unwritten register", f"{operand.name} is read before it is written")
        return self._registers[operand]

    def _compute(self, instruction: Instruction) -> int:
        mnemonic, (target, *sources) = instruction
        match mnemonic, [self._value(source) for source in sources]:
            case Mnemonic.MOV | Mnemonic.MOVW, [value]:
                return value
            case Mnemonic.MOVT, [value]:
                return value << 16 | self._value(target) & 0xFFFF
            case Mnemonic.MVN, [value]:
                return ~value
            case Mnemonic.ADDW, [left, right]:
                return left + right
            case Mnemonic.SUBW, [left, right]:
                return left - right
            case Mnemonic.SBC, [left, right]:
                return left + ~right + self._carry()
            case Mnemonic.AND, [left, right]:
                return left & right
            case Mnemonic.ORR, [left, right]:
                return left | right
            case Mnemonic.EOR, [left, right]:
                return left ^ right
            case Mnemonic.BIC, [left, right]:
                return left & ~right
            case Mnemonic.MUL, [left, right]:
                self.counts["products"] += 1
                return left * right
            case Mnemonic.ADDS, [left, right]:
                return self._add_with_flags(left, right, 0)
            case Mnemonic.ADCS, [left, right]:
                return self._add_with_flags(left, right, self._carry())
            case Mnemonic.SUBS, [left, right]:
                return self._add_with_flags(left, right ^ ONES, 1)
            case Mnemonic.SBCS, [left, right]:
                return self._add_with_flags(left, right ^ ONES, self._carry())
            case Mnemonic.RSBS, [left, right]:
                return self._add_with_flags(right, left ^ ONES, 1)
        raise TypeError(f"{mnemonic.name} has the wrong operands")

    def _carry(self) -> int:
        if self.flags is None:
            self._fail("unwritten register", "the carry flag is read before it is written")
        return self.flags.carry

    def _add_with_flags(self, left: int, right: int, carry: int) -> int:
        carry, total = divmod(left + right + carry, 1 << WORD_BITS)
        overflow = ((left ^ total) & (right ^ total)) >> _SIGN
        self.flags = Flags(total >> _SIGN, int(total == 0), carry, overflow)
        return total

    def _transfer_one(self, instruction: Instruction) -> int:
        mnemonic, (register, base, offset) = instruction
        move = self._load if mnemonic is Mnemonic.LDR else self._store
        move(register, self._value(base) + offset)
        if not self._overlap:
            return 2
        previous = self._previous
        after_load = previous is not None and previous.mnemonic is Mnemonic.LDR
        if previous is not None and after_load and previous.operands[0] == base:
            return 2  # The address arrives only as that load ends, so nothing overlaps.
        # A store's data go out during the next instruction, and a load's address during a load.
        cycles = 1 if mnemonic is Mnemonic.STR or after_load else 2
        return cycles + self._address_stall(base)

    def _address_stall(self, base: int) -> int:
        """An address is formed a stage early, so it waits for the arithmetic just before it."""
        return 1 if self._overlap and base in self._just_computed else 0

    def _transfer_many(self, mnemonic: Mnemonic, base: int, registers: Sequence[int]) -> int:
        address, size = self._value(base), WORD_BYTES * len(registers)
        if mnemonic is Mnemonic.PUSH:
            self._registers[base] = address = address - size
        move = self._store if mnemonic in (Mnemonic.PUSH, Mnemonic.STM_NEXT) else self._load
        # The encoding holds a set, so the lowest register has the lowest address.
        for at, register in enumerate(sorted(registers)):
            move(register, address + WORD_BYTES * at)
        if mnemonic not in (Mnemonic.PUSH, Mnemonic.LDM):
            self._registers[base] = address + size
        refill = REFILL_CYCLES if Register.PC in registers else 0
        return self._address_stall(base) + 1 + len(registers) + refill

    def _load(self, register: int, address: int) -> None:
        self._registers[register] = self.word(address)
        self.counts["loads"] += 1

    def _store(self, register: int, address: int) -> None:
        stack = range(self._registers[Register.SP], _STACK_TOP, WORD_BYTES)
        if address not in self._result and address not in stack:
            self._fail("bad address", f"{address:#x} is neither in the result nor on the stack")
        self._memory[address] = self._value(register)
        self.counts["stores"] += 1

    def _fail(self, kind: str, detail: str) -> NoReturn:
        raise HazardError(kind, self.counts["cycles"], detail)
