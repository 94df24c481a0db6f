"""The tables that the top level holds as constants."""

from typing import NamedTuple

from isosim.errors import InputError
from isosim.machines.fourq.model.machine import FourQMachine
from isosim.machines.fourq.model.scalar_unit import (
    LONG_ROWS,
    ROW_BITS,
    SHORT_ROWS,
    SUB_SCALAR_BITS,
    ScalarUnit,
    row_tile_bits,
)
from isosim.models.image import Image
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies.technology import Technology
from isosim.models.words import bits_for, split

_OPENING_WORDS = 4
"""As in isosim_gapless_sequencer.sv."""
_WORDS_A_VECTOR = 32
"""As in isosim_scalar_unit.sv."""
_LEAST_UNIT_CYCLES = 1836 + _OPENING_WORDS
"""The work of isosim_scalar_unit.sv, and the cycles by which a core reads its digits ahead."""


class Opening(NamedTuple):
    """A task's first words, which are needed sooner than the program ROM could give them."""

    first_step: int
    entry: int
    """Where the ROM has the same words."""
    words: tuple[int, ...]


def openings(image: Image) -> list[Opening]:
    """One for each task. Raises `InputError` if a task's first words cannot be constants."""
    rom, found = strategy_rom(image), []
    for name, port in image.tasks.items():
        step = image.step(port.first_step)
        length = rom.format.unpack(rom.words[port.first_step])["length"]
        if step.key_step or length <= _OPENING_WORDS:
            raise InputError(
                f"workload: in FourQ's Verilog, task {name} must begin with a routine that stores "
                "something and does not step through the key"
            )
        words = image.program[step.entry : step.entry + _OPENING_WORDS]
        found.append(Opening(port.first_step, step.entry, words))
    return found


class Recoder(NamedTuple):
    """The parameters of isosim_address_recoder.sv."""

    digit_bits: int
    low_bits: int
    registers: list[int]
    """Digit after digit, the register that each of the 2^low_bits lowest addresses stands for."""


def recoder(machine: FourQMachine, image: Image) -> Recoder:
    """The machine's table. Addresses that fill a row up to a power of two stand for themselves."""
    rows = machine.recoding(image)
    recoded = len(rows[0])
    low_bits = bits_for(max(recoded - 1, 1))
    unchanged = range(recoded, 1 << low_bits)
    registers = [register for row in rows for register in (*row, *unchanged)]
    return Recoder(bits_for(len(rows) - 1), low_bits, registers)


class ScalarUnitParameters(NamedTuple):
    """The parameters of isosim_scalar_unit.sv, which describes them."""

    cycles: int
    tile_bits: int
    rows: list[int]
    offset: list[int]
    last_vector: list[int]


def scalar_unit(unit: ScalarUnit, cycles: int, technology: Technology) -> ScalarUnitParameters:
    """The lattice's constants. The parts are summed modulo 2^64, so a sign costs nothing."""
    if cycles < _LEAST_UNIT_CYCLES:
        raise InputError(
            "scalar_control_cycles: the Verilog also multiplies by this lattice's entries of ±1, "
            f"so give at least {unit.control_cycles + _LEAST_UNIT_CYCLES - cycles}"
        )
    modulus, rows = 1 << SUB_SCALAR_BITS, []
    for ell, vector in zip(unit.ell, unit.basis, strict=True):
        words = split(ell, LONG_ROWS, ROW_BITS)
        for entry in vector:
            words += split(-entry % modulus, SHORT_ROWS, ROW_BITS)
        rows += words + [0] * (_WORDS_A_VECTOR - len(words))
    return ScalarUnitParameters(
        cycles=cycles,
        tile_bits=row_tile_bits(technology),
        rows=rows,
        offset=[part % modulus for part in unit.offset],
        last_vector=[entry % modulus for entry in unit.basis[-1]],
    )
