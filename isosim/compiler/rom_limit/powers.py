"""Turns long powers into repeated calls of a few small routines.

A routine that holds such powers is split into parts, and the pieces of their addition chain run
between two parts. Powers with the same exponent that do not wait for each other run side by side
in those pieces, each in a lane of its own. Only the last part stores to the routine's own
locations, so every part finds them as the whole routine did.

The calls follow from the exponent alone, which is public, so they reveal no more than before.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from isosim.algorithms.addition_chains import ChainFinder
from isosim.algorithms.element import Element
from isosim.algorithms.graph import Graph, Op, replay, trace
from isosim.algorithms.program import Branch, Call, Loop, Program, Routine, Steps, TaskStep
from isosim.algorithms.state import Choice, Location, State, Variable
from isosim.caches import cached
from isosim.compiler.registers.layout import GUEST_PREFIX
from isosim.compiler.rom_limit.pieces import BASE, Piece, cut

_LEAST_EXPONENT = 1 << 16
"""A shorter power takes fewer bits as it is than its pieces and their calls would."""
_MOST_REPEATS = 4
"""Each repeat of a call needs all the pieces' calls again. With more, the routine stays whole."""


class Looping(NamedTuple):
    """How powers become loops."""

    chain: ChainFinder
    squarings: int
    """The most in one piece. Fewer take less ROM and more calls, each of which costs cycles."""
    inversions: bool
    """Whether inversions are powers, as they are on a machine without a unit for them."""


def with_looped_powers(program: Program, looping: Looping) -> Program:
    """The same computation. A walk's routines stay whole, as its strategy fuses and times them."""

    def looped(steps: Steps, modulus: int) -> Steps:
        return tuple(each for step in steps for each in in_place_of(step, modulus))

    def in_place_of(step: TaskStep, modulus: int) -> Iterator[TaskStep]:
        if isinstance(step, Branch):
            then, otherwise = looped(step.then, modulus), looped(step.otherwise, modulus)
            yield replace(step, then=then, otherwise=otherwise)
        elif isinstance(step, Loop):
            yield replace(step, steps=looped(step.steps, modulus))
        elif isinstance(step, Call) and step.repeat <= _MOST_REPEATS:
            yield from _calls(step, _split(step.routine, modulus, looping))
        else:
            yield step

    tasks = (
        replace(task, steps=looped(task.steps, program.modulus_of(task))) for task in program.tasks
    )
    return Program(program.modulus, tuple(tasks))


def _calls(whole: Call, split: Sequence[Call]) -> Iterator[Call]:
    """Each part with a choice sees the index, or the key's digit, that the whole call did."""
    if not split:
        yield whole
        return
    for repeat in range(whole.repeat):
        index = whole.index + repeat * whole.key_step
        for call in split:
            chooses = any(isinstance(place, Choice) for place in call.routine.graph.locations)
            yield replace(whole, routine=call.routine, repeat=1, index=index) if chooses else call


@cached(1024)
def _split(routine: Routine, modulus: int, looping: Looping) -> tuple[Call, ...]:
    """The parts and the pieces of one run of the routine, or nothing if it has no long power."""
    graph = routine.graph
    if looping.inversions and graph.count(Op.INVERT):
        graph = trace(partial(_with_inversions_as_powers, graph, modulus))
    groups = _side_by_side(graph)
    if not groups:
        return ()
    goals: list[Sequence[tuple[Location, int]]] = []
    results: list[dict[int, Variable]] = [{}]
    loops = []
    for group in groups:
        power = graph.nodes[group[0]]
        runs, result = cut(looping.chain(power.exponent), looping.squarings)
        lanes = _Lanes(len(group), power.degree, modulus)
        bases = (graph.nodes[at].arguments[0] for at in group)
        goals.append(list(zip(lanes.variables(BASE), bases, strict=True)))
        loops.append([Call(_piece_routine(piece, lanes), repeat) for piece, repeat in runs])
        results.append(dict(zip(group, lanes.variables(result), strict=True)))
    parts = _parts(graph, [*goals, graph.stores], results)
    calls: list[Call] = []
    for number, (part, loop) in enumerate(zip(parts, [*loops, []], strict=True), start=1):
        calls += Call(Routine(f"{routine.name}_part_{number}", partial(part.run, graph))), *loop
    return tuple(calls)


def _with_inversions_as_powers(graph: Graph, modulus: int, state: State) -> None:
    """The routine's body again. In GF(p²), an inverse is the conjugate over the norm."""
    values: list[Element] = []
    for node in graph.nodes:
        arguments = [values[at] for at in node.arguments]
        if node.op is not Op.INVERT:
            values.append(replay(node, arguments, state))
        elif node.degree == 1:
            values.append(arguments[0] ** (modulus - 2))
        else:
            norm = arguments[0].real.square() + arguments[0].imaginary.square()
            values.append(arguments[0].conjugate() * norm ** (modulus - 2))
    for location, at in graph.stores:
        state[location] = values[at]


def _side_by_side(graph: Graph) -> list[list[int]]:
    """The long powers, in groups that can run together. A group needs only those before it."""
    groups: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    powers_before: dict[int, int] = {}
    for at in _needed(graph, [at for _, at in graph.stores], known={}):
        node = graph.nodes[at]
        powers_before[at] = max((powers_before[each] for each in node.arguments), default=0)
        if node.op is Op.POWER and node.exponent >= _LEAST_EXPONENT:
            groups[powers_before[at], node.exponent, node.degree].append(at)
            powers_before[at] += 1
    return [groups[kind] for kind in sorted(groups)]


def _needed(graph: Graph, goals: Sequence[int], known: Mapping[int, object]) -> list[int]:
    """The goals and all the nodes behind them, in order. Nothing behind a known node is needed."""
    needed = set(goals)
    for at in reversed(range(len(graph.nodes))):
        if at in needed and at not in known:
            needed.update(graph.nodes[at].arguments)
    return sorted(needed)


class _Part(NamedTuple):
    """What a split routine does before, between or after its powers. It names nodes by position."""

    loads: dict[int, Variable]
    """The nodes that are there already, and where."""
    computes: list[int]
    stores: dict[Location, int]

    def run(self, graph: Graph, state: State) -> None:
        """The body of its routine."""
        values = {at: state[variable] for at, variable in self.loads.items()}
        for at in self.computes:
            node = graph.nodes[at]
            values[at] = replay(node, [values[each] for each in node.arguments], state)
        for location, at in self.stores.items():
            state[location] = values[at]


def _parts(
    graph: Graph,
    goals: Sequence[Sequence[tuple[Location, int]]],
    results: Sequence[Mapping[int, Variable]],
) -> list[_Part]:
    """One for each list of stores in `goals`. Each finds the `results` of the powers before it.

    A node is computed by the first part that needs it, which leaves few to be carried further.
    """
    parts: list[_Part] = []
    holders: dict[int, _Part] = {}
    carried: dict[int, Variable] = {}
    for stores, powers in zip(goals, results, strict=True):
        part = _Part(dict(powers), [], dict(stores))
        holders |= dict.fromkeys(powers, part)
        for at in _needed(graph, list(part.stores.values()), known=holders):
            node = graph.nodes[at]
            if at not in holders:
                part.computes.append(at)
                if node.arguments:  # Any part can fetch a load or a constant again.
                    holders[at] = part
            elif holders[at] is not part:
                carried.setdefault(at, _variable(f"carried.{len(carried)}", node.degree))
                holders[at].stores[carried[at]] = at
                part.loads[at] = carried[at]
        parts.append(part)
    return parts


def _variable(name: str, degree: int) -> Variable:
    return Variable(GUEST_PREFIX + (name if degree == 1 else f"{name}.pair"), degree)


class _Lanes(NamedTuple):
    """So many powers side by side, in GF(p^degree)."""

    powers: int
    degree: int
    modulus: int
    """The p. Tasks with different moduli share no routine."""

    def variables(self, number: int) -> tuple[Variable, ...]:
        """The chain's variable of that number, in each lane."""
        names = (f"power.{lane}.{number}" for lane in range(self.powers))
        return tuple(_variable(name, self.degree) for name in names)


@cached(1024)
def _piece_routine(piece: Piece, lanes: _Lanes) -> Routine:
    def body(state: State) -> None:
        for lane in range(lanes.powers):
            values: dict[int, Element] = {}
            for target, factors in piece.assignments:
                for factor in factors:
                    if factor not in values:
                        values[factor] = state[lanes.variables(factor)[lane]]
                left, right = values[factors[0]], values[factors[-1]]
                if len(factors) == 1:
                    values[target] = left
                else:
                    values[target] = left.square() if left is right else left * right
            for number in piece.stored:
                state[lanes.variables(number)[lane]] = values[number]

    is_squarings = all(assignment.is_squaring for assignment in piece.assignments)
    name = f"power_squarings_{len(piece.assignments)}" if is_squarings else "power_piece"
    return Routine(f"{name}_x{lanes.powers}", body)
