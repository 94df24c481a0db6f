"""Collects a kernel's instructions, and hands out the fourteen general registers."""

from collections.abc import Iterable, Sequence

from isosim.machines.cortex_m4.model.thumb import (
    CALLEE_SAVED,
    GENERAL,
    ONES,
    WORD_BYTES,
    Instruction,
    Kernel,
    Mnemonic,
    Register,
    Section,
)

RESULT, LEFT, RIGHT = ARGUMENTS = GENERAL[:3]

BYTE_LIMIT = 1 << 8
"""Any data instruction can hold an immediate below this."""


class Writer:
    """The frame holds `stack_words` from SP up, then the arguments in `spilled`."""

    def __init__(
        self, operands: int, stack_words: int = 0, spilled: Sequence[Register] = ()
    ) -> None:
        self._operands, self._stack_words, self._spilled = operands, stack_words, spilled
        held = set(ARGUMENTS[: 1 + operands]).difference(spilled)
        self._free = set(GENERAL) - held
        self._used: set[Register] = set()
        self._sections: dict[str, list[Instruction]] = {}
        self._waiting: list[tuple[Register, Register, int]] = []

    def section(self, name: str) -> None:
        """Starts a part of the kernel whose cycles and accesses are counted by themselves."""
        self._flush()
        self._current = self._sections[name] = []

    def emit(self, mnemonic: Mnemonic, *operands: int) -> None:
        """Appends one instruction to the current section."""
        self._current.append(Instruction(mnemonic, operands))

    def take(self) -> Register:
        """The lowest free register. If none is free, the waiting stores go out first."""
        if not self._free:
            self._flush()
        register = min(self._free)
        self._free.remove(register)
        self._used.add(register)
        return register

    def release(self, registers: Iterable[Register]) -> None:
        """Frees registers whose values are no longer needed."""
        self._free.update(registers)

    def constant(self, value: int) -> Register:
        """Leaves the flags alone."""
        register = self.take()
        if value < BYTE_LIMIT:
            self.emit(Mnemonic.MOV, register, value)
        elif value ^ ONES < BYTE_LIMIT:
            self.emit(Mnemonic.MVN, register, value ^ ONES)
        else:
            self.emit(Mnemonic.MOVW, register, value & 0xFFFF)
            if value >> 16:
                self.emit(Mnemonic.MOVT, register, value >> 16)
        return register

    def load(self, array: Register, at: int) -> Register:
        """Loads word `at` from where `array` points into a new register, after waiting stores."""
        self._flush()
        register = self.take()
        self.emit(Mnemonic.LDR, register, array, WORD_BYTES * at)
        return register

    def store(self, register: Register, array: Register, at: int) -> None:
        """Gives up the register. The store waits for the next load, or until none is free."""
        self._waiting.append((register, array, WORD_BYTES * at))

    def _flush(self) -> None:
        for register, base, offset in self._waiting:
            self.emit(Mnemonic.STR, register, base, offset)
            self._free.add(register)
        self._waiting.clear()

    def reload(self, argument: Register) -> Register:
        """Loads a spilled argument from the frame into a new register."""
        return self.load(Register.SP, self._stack_words + self._spilled.index(argument))

    def load_next(self, pointer: Register, count: int, advance: bool = True) -> list[Register]:
        """LDM needs two registers. One word alone is the array's last, so nothing advances."""
        if count == 1:
            return [self.load(pointer, 0)]
        registers = [self.take() for _ in range(count)]
        self.emit(Mnemonic.LDM_NEXT if advance else Mnemonic.LDM, pointer, *registers)
        return registers

    def store_next(self, pointer: Register, registers: list[Register]) -> None:
        """The twin of `load_next`."""
        if len(registers) == 1:
            self.store(registers[0], pointer, 0)
        else:
            self.emit(Mnemonic.STM_NEXT, pointer, *registers)
            self.release(registers)

    def finish(self, operand_words: int, result_words: int) -> Kernel:
        """Wraps the code in an entry and a return that keep the calling convention."""
        self._flush()
        # The wide encodings of PUSH and POP need at least two registers.
        saved = [register for register in CALLEE_SAVED if register in self._used] or CALLEE_SAVED[
            :1
        ]
        entry = [Instruction(Mnemonic.PUSH, (*self._spilled, *saved, Register.LR))]
        leave = [Instruction(Mnemonic.POP, (*saved, Register.PC))]
        if self._stack_words:
            entry.append(_move_stack(Mnemonic.SUBW, self._stack_words))
        if frame_words := self._stack_words + len(self._spilled):
            leave.insert(0, _move_stack(Mnemonic.ADDW, frame_words))
        parts = {"entry": entry, **self._sections, "return": leave}
        sections = tuple(Section(name, tuple(code)) for name, code in parts.items())
        return Kernel(self._operands, operand_words, result_words, sections)


def _move_stack(mnemonic: Mnemonic, words: int) -> Instruction:
    return Instruction(mnemonic, (Register.SP, Register.SP, WORD_BYTES * words))


def blocks(words: int, size: int) -> list[range]:
    """The positions of `words` words, `size` at a time. The last block may be shorter."""
    return [range(first, min(first + size, words)) for first in range(0, words, size)]
