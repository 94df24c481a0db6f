"""Joins assembled routines and the calls between them into an image."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from isosim.algorithms.program import Program, Routine, Task
from isosim.algorithms.state import Variable
from isosim.compiler.code import Cell, Constant
from isosim.compiler.control import FLAG
from isosim.compiler.registers.layout import Layout
from isosim.errors import InputError
from isosim.models.image import Image, Port
from isosim.models.sequencer import STRIDES, Step, step_format
from isosim.models.words import WordFormat

_KEY_STEPS = {stride: code for code, stride in STRIDES.items()}


class _ProgramRom(NamedTuple):
    words: tuple[int, ...]
    entries: dict[Routine, int]
    """The address of each routine's first word."""
    names: dict[str, int]
    """A name of its own for each entry."""


class _StrategyRom(NamedTuple):
    words: tuple[int, ...]
    format: WordFormat
    first_steps: dict[str, int]
    """The address at which each task starts."""


def link(
    program: Program, words: Mapping[Routine, Sequence[int]], layout: Layout, montgomery_bits: int
) -> Image:
    """Fills both ROMs. A constant's register holds it times 2^montgomery_bits.

    A task without calls has no step to start at, so it gets no port.
    """

    parts = layout.parts

    def registers(variables: tuple[Variable, ...]) -> dict[str, tuple[int, ...]]:
        """The host names the registers of a word one by one."""
        return {
            variable.name: tuple(
                parts * layout.register(Cell(variable, part // parts)) + part % parts
                for part in range(variable.degree)
            )
            for variable in variables
        }

    tasks = [task for task in program.tasks if task.calls]
    if not tasks:
        raise InputError(f"task {program.tasks[0].name} has no steps; give it at least one Call")
    routines = _program_rom(words, program.moduli)
    strategy = _strategy_rom(tasks, routines.entries)
    ports = {
        task.name: Port(
            first_step=strategy.first_steps[task.name],
            key_bits=task.key_bits,
            digit_bits=task.digit_bits,
            inputs=registers(task.inputs),
            outputs=registers(task.outputs),
            scalars=dict(task.scalars),
            most_jumps=sum(call.jump.most_visits for call in task.calls if call.jump),
            modulus=task.modulus,
        )
        for task in tasks
    }
    constants = {
        parts * word + part: (value << montgomery_bits) % (content.modulus or program.modulus)
        for word, content in enumerate(layout.contents)
        if isinstance(content, Constant)
        for part, value in enumerate((content.value, content.imaginary)[:parts])
    }
    flag = layout.registers.get(Cell(FLAG, 0))
    return Image(
        program=routines.words,
        strategy=strategy.words,
        step_format=strategy.format,
        constants=constants,
        tasks=ports,
        swapped_registers=layout.swapped_registers,
        scratch_base=parts * layout.scratch_base,
        routines=routines.names,
        register_names=layout.names(),
        flag_register=None if flag is None else parts * flag,
        parts=parts,
    )


def _program_rom(
    words: Mapping[Routine, Sequence[int]], moduli: Mapping[Routine, int]
) -> _ProgramRom:
    """Routines with the same words and modulus share them. Others of one name are numbered."""
    rom: list[int] = []
    entry_of_body: dict[tuple[int | None, ...], int] = {}
    entries: dict[Routine, int] = {}
    names: dict[str, int] = {}
    for routine, body in words.items():
        entries[routine] = entry_of_body.setdefault((moduli.get(routine), *body), len(rom))
        is_new = entries[routine] == len(rom)
        if is_new:
            namesakes = [name for name in names if name.partition("#")[0] == routine.name]
            names[f"{routine.name}#{len(namesakes) + 1}" if namesakes else routine.name] = len(rom)
            rom += body
    return _ProgramRom(tuple(rom), entries, names)


def _strategy_rom(tasks: Sequence[Task], entries: Mapping[Routine, int]) -> _StrategyRom:
    """One step for each call, task after task."""
    # There are thousands of calls but few distinct objects, so each `Step` is made and packed once.
    steps: list[Step] = []
    first_steps = {}
    for task in tasks:
        first_steps[task.name] = len(steps)
        known: dict[int, Step] = {}
        for call in task.calls:
            step = known.get(id(call))
            if step is None:
                entry, key_step = entries[call.routine], _KEY_STEPS[call.key_step]
                step = Step(entry, call.repeat, task.first_index(call), key_step, last=0)
                known[id(call)] = step
            if call.jump:
                step = step._replace(jumps=1, target=len(steps) + call.jump.distance)
            steps.append(step)
        steps[-1] = steps[-1]._replace(last=1)
    distinct = list(set(steps))
    word = step_format(distinct)
    packed = {step: step.packed(word) for step in distinct}
    return _StrategyRom(tuple(map(packed.__getitem__, steps)), word, first_steps)
