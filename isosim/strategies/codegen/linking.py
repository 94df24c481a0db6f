"""Joins assembled routines and the calls between them into an image."""

from collections.abc import Mapping, Sequence

from isosim.algorithms.program import Program, Routine
from isosim.algorithms.state import Variable
from isosim.models.image import Image, Port
from isosim.models.sequencer import STRIDES, Step, step_format
from isosim.strategies.codegen.code import Constant
from isosim.strategies.codegen.layout import Layout, cells

_KEY_STEPS = {stride: code for code, stride in STRIDES.items()}


def link(
    program: Program, words: Mapping[Routine, Sequence[int]], layout: Layout, montgomery_bits: int
) -> Image:
    """A register holds a constant times 2^montgomery_bits."""
    rom, entries, names = _place_routines(words)
    # The fields of a `Step`. There are thousands, but few distinct ones.
    steps: list[tuple[int, int, int, int, int]] = []
    ports = {}

    def registers(variables: tuple[Variable, ...]) -> dict[str, tuple[int, ...]]:
        return {one.name: tuple(map(layout.register, cells(one))) for one in variables}

    for task in program.tasks:
        ports[task.name] = Port(
            len(steps), task.key_bits, task.digit_bits, *map(registers, (task.inputs, task.outputs))
        )
        steps += [
            (entries[call.routine], call.repeat, call.index, _KEY_STEPS[call.key_step], 0)
            for call in task.calls
        ]
        steps[-1] = (*steps[-1][:4], 1)
    distinct = {fields: Step(*fields) for fields in set(steps)}
    step_word = step_format(list(distinct.values()))
    packed = {
        fields: step_word.pack(**dict(zip(Step.__match_args__, fields, strict=True)))
        for fields in distinct
    }
    constants = {
        register: (content.value << montgomery_bits) % program.modulus
        for register, content in enumerate(layout.contents)
        if isinstance(content, Constant)
    }
    return Image(
        program=rom,
        strategy=tuple(map(packed.__getitem__, steps)),
        step_format=step_word,
        constants=constants,
        tasks=ports,
        swapped_registers=layout.swapped_registers,
        scratch_base=layout.scratch_base,
        routines=names,
        register_names=layout.names(),
    )


def _place_routines(
    words: Mapping[Routine, Sequence[int]],
) -> tuple[tuple[int, ...], dict[Routine, int], dict[str, int]]:
    """Routines with the same words share them. Others with the same name are numbered."""
    rom: list[int] = []
    placed: dict[tuple[int, ...], int] = {}
    entries: dict[Routine, int] = {}
    names: dict[str, int] = {}
    for routine, body in words.items():
        entries[routine] = placed.setdefault(tuple(body), len(rom))
        if entries[routine] == len(rom):
            twins = sum(name.partition("#")[0] == routine.name for name in names)
            names[f"{routine.name}#{twins + 1}" if twins else routine.name] = len(rom)
            rom += body
    return tuple(rom), entries, names
