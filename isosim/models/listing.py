"""An image as readable text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from isosim.models.image import Image
from isosim.models.sequencer import KeyStep

Disassembler: TypeAlias = Callable[[Sequence[int]], Iterable[str]]
"""A line for each word of one routine."""


def listing(image: Image, disassemble: Disassembler) -> str:
    """The registers' names, the calls of each task, and the instructions of each routine."""
    return "".join(f"{line}\n" for line in _lines(image, disassemble))


def address_name(image: Image, address: int) -> str:
    """The variable or the constant that an instruction finds there, or t0, t1... for scratch."""
    names = image.register_names
    return names[address] if address < len(names) else f"t{address - len(names)}"


def register_name(image: Image, register: int) -> str:
    """The same for one register, which may be half of a word."""
    address, part = divmod(register, image.parts)
    return address_name(image, address) + ((".re", ".im")[part] if image.parts == 2 else "")


def _lines(image: Image, disassemble: Disassembler) -> Iterator[str]:
    yield "; Registers. A constant is named by its plain value. Scratch registers t0... follow."
    if image.parts == 2:
        yield "; Each is a word of GF(p^2). To the host, word w is the registers 2w and 2w + 1."
    yield from (f"{register:6} {name}" for register, name in enumerate(image.register_names))
    yield ""
    yield "; Strategy ROM"
    names = {entry: name for name, entry in image.routines.items()}
    tasks = {port.first_step: name for name, port in image.tasks.items()}
    for address in range(len(image.strategy)):
        step = image.step(address)
        if address in tasks:
            yield f"task {tasks[address]}:"
        text = names[step.entry] + (f", {step.repeat} times" if step.repeat > 1 else "")
        if step.key_step:
            text += f", key digits from {step.index} {KeyStep(step.key_step).name.lower()}"
        elif step.index:
            text += f", slot {step.index}"
        if step.jumps:
            text += f", then to {step.target} if the flag is set"
        yield f"{address:6} {text}"
    yield ""
    yield "; Program ROM"
    entries = sorted(names)
    for entry, end in zip(entries, [*entries[1:], len(image.program)], strict=True):
        yield f"routine {names[entry]}:"
        for address, text in enumerate(disassemble(image.program[entry:end]), start=entry):
            yield f"{address:6} {text}"
