"""Scalar multiplication with the endomorphisms (Järvinen et al. 2016, Algorithm 1)."""

from isosim.algorithms.program import Call, Task, routine
from isosim.algorithms.recoding import LatticeRecoding
from isosim.algorithms.state import State, Variable, choose_point
from isosim.workloads.fourq import edwards
from isosim.workloads.fourq.edwards import Addend, Augend, Extended, Projective
from isosim.workloads.fourq.endomorphisms import images
from isosim.workloads.fourq.parameters import BASIS, COFACTOR, ELL, OFFSET
from isosim.workloads.fourq.scalars import COLUMN_BITS, COLUMNS, digit_columns
from isosim.workloads.fourq.validation import AFFINE


def _variables(name: str, coordinates: tuple[str, ...]) -> tuple[Variable, ...]:
    return tuple(Variable(f"{name}.{coordinate}") for coordinate in coordinates)


TABLE = tuple(_variables(f"T{index}", ("minus", "plus", "z2", "-t2d", "t2d")) for index in range(8))
"""R5. A point's first four coordinates are its negative as an `Addend`."""

_SIGNED = [entry[:4] for entry in TABLE] + [
    (plus, minus, z2, t2d) for minus, plus, z2, _, t2d in TABLE
]
_PICKED = choose_point(_SIGNED, "key")

_RECODING = LatticeRecoding(digit_columns, BASIS, ELL, OFFSET, sum(TABLE, ()))
_POINT = _variables("Q", Extended._fields)
_IMAGES = tuple(_variables(name, Augend._fields) for name in ("phi", "psi", "psi_phi"))
_BASE = _SIGNED[len(TABLE)]
"""Cofactor clearing borrows T[0], which is computed later."""


def _extended(state: State) -> Extended:
    return Extended(*state.load(_POINT))


def _projective(state: State) -> Projective:
    return Projective(*state.load(_POINT[:3]))


@routine("initialise")
def _initialise(state: State) -> None:
    state.store(_POINT, edwards.lift(*state.load(AFFINE)))


@routine("cofactor_start")
def _cofactor_start(state: State) -> None:
    state.store(_BASE, edwards.addend(_extended(state)))


@routine("cofactor_double")
def _cofactor_double(state: State) -> None:
    state.store(_POINT, edwards.double(_projective(state)))


@routine("cofactor_add")
def _cofactor_add(state: State) -> None:
    state.store(_POINT, edwards.add(edwards.augend(_extended(state)), Addend(*state.load(_BASE))))


@routine("endomorphisms")
def _endomorphisms(state: State) -> None:
    for variables, image in zip(_IMAGES, images(_projective(state)), strict=True):
        state.store(variables, edwards.augend(image))


@routine("table")
def _table(state: State) -> None:
    points = [edwards.addend(_extended(state))]
    for variables in _IMAGES:
        image = Augend(*state.load(variables))
        points += [edwards.addend(edwards.add(image, point)) for point in points]
    for entry, (plus, minus, z2, t2d) in zip(TABLE, points, strict=True):
        state.store(entry, (minus, plus, z2, -t2d, t2d))


@routine("loop_start")
def _loop_start(state: State) -> None:
    plus, minus, z2 = state.load(_PICKED[:3])
    state.store(_POINT[:3], (plus - minus, plus + minus, z2))


@routine("double_and_add")
def _double_and_add(state: State) -> None:
    doubled = edwards.augend(edwards.double(_projective(state)))
    state.store(_POINT[:3], edwards.add(doubled, Addend(*state.load(_PICKED))).projective)


@routine("affine")
def _affine(state: State) -> None:
    state.store(AFFINE, edwards.affine(_projective(state)))


def _task(name: str, *clearing: Call) -> Task:
    last = COLUMNS - 1
    steps = (
        Call(_initialise),
        *clearing,
        Call(_endomorphisms),
        Call(_table),
        Call(_loop_start, 1, last, -1),
        Call(_double_and_add, last, last - 1, -1),
        Call(_affine),
    )
    return Task(name, steps, AFFINE, AFFINE, COLUMNS * COLUMN_BITS, COLUMN_BITS, _RECODING)


def _clearing() -> list[Call]:
    calls = [Call(_cofactor_start)]
    for bit in f"{COFACTOR:b}"[1:]:
        calls.append(Call(_cofactor_double))
        if bit == "1":
            calls.append(Call(_cofactor_add))
    return calls


MULTIPLY = _task("multiply")
CLEAR_AND_MULTIPLY = _task("clear_and_multiply", *_clearing())
