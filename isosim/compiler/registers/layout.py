"""Gives every variable and constant of a program its register."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from isosim.algorithms.program import Program
from isosim.algorithms.state import Choice, Location, Variable
from isosim.compiler.code import Cell, Constant
from isosim.errors import InfeasibleError
from isosim.models.sequencer import SLOT_REGISTERS
from isosim.models.words import ceil_div
from isosim.strategies.stages import QUEUE_PREFIX

GUEST_PREFIX = "controller.between_walks."
"""Starts the names of the compiler's variables that never hold a value during a walk. The queue
holds none outside one, so they share its registers."""

_NO_GROUPS = (
    "workload: on this machine, a key bit only exchanges two variables, and a longer digit picks "
    "from a table of 2^digit_bits variables that are in no other"
)


@dataclass(frozen=True)
class Layout:
    """The registers whose values outlive a routine: those of variables and constants.

    Where a word has several `parts`, the compiler takes each word for one register.
    """

    contents: tuple[Cell | Constant, ...]
    """What each register holds. The scratch registers follow."""
    swapped_registers: int = 0
    """So many at the bottom are in the groups that a digit of the key picks from."""
    parts: int = 1
    guests: tuple[tuple[Cell, int], ...] = ()
    """Cells that hold nothing during a walk, each with the register of the queue that it shares."""

    @cached_property
    def registers(self) -> dict[Cell | Constant, int]:
        """The inverse of `contents`, and the guests."""
        own = {content: register for register, content in enumerate(self.contents)}
        return {**own, **dict(self.guests)}

    @property
    def scratch_base(self) -> int:
        """The first register that routines may use for their own values."""
        return len(self.contents)

    def register(self, operand: Cell | Constant) -> int:
        """For a choice, the register of its first option."""
        if isinstance(operand, Cell) and isinstance(operand.location, Choice):
            operand = Cell(operand.location.options[0], operand.part)
        return self.registers[operand]

    def names(self) -> tuple[str, ...]:
        """For listings: what each register holds, such as `a.re`, or a constant's first digits."""
        return tuple(_name(content, self.parts) for content in self.contents)

    @cached_property
    def _hash(self) -> int:
        return hash((self.contents, self.swapped_registers, self.parts, self.guests))

    def __hash__(self) -> int:
        return self._hash


def _name(content: Cell | Constant, parts: int) -> str:
    if isinstance(content, Constant):
        imaginary = f" + {_name(Constant(content.imaginary), parts)} i" if content.imaginary else ""
        digits = f"{content.value:#x}"
        return (digits[:10] + "..." if len(digits) > 13 else digits) + imaginary
    assert isinstance(content.location, Variable)
    suffixes = (".re", ".im") if content.location.degree > parts else ("",)
    return content.location.name + suffixes[content.part]


def cells(location: Location, parts: int = 1) -> list[Cell]:
    """One for an element of GF(p). One of GF(p²) has two, unless a word has two `parts`."""
    return [Cell(location, part) for part in range(ceil_div(location.degree, parts))]


def program_locations(program: Program) -> list[Location]:
    """Every location that the program or its host touches."""
    used = [location for routine in program.routines for location in routine.graph.locations]
    ports = [variable for task in program.tasks for variable in task.inputs + task.outputs]
    return list(dict.fromkeys(used + ports))


def refuse_recoding(program: Program) -> None:
    """For a machine that takes the key's digits as they are."""
    if any(task.recode for task in program.tasks):
        raise InfeasibleError(
            "workload: this machine has no scalar unit to recode the key; "
            "use machine: fourq, or method: ladder"
        )


def lay_out(
    program: Program,
    constants: Iterable[Constant],
    stride: int | None = SLOT_REGISTERS,
    parts: int = 1,
) -> Layout:
    """The groups that a digit of the key picks from come first; then the queue, slot by slot.

    `stride` is how far the machine moves an address for each slot, or None if it can move by any.
    The order does not depend on the strategy, so that designs can share assembled routines.
    """
    refuse_recoding(program)
    locations = program_locations(program)
    choices = [location for location in locations if isinstance(location, Choice)]
    swapped = _groups([choice.options for choice in choices if choice.by == "key"], parts)
    columns = {choice.options for choice in choices if choice.by == "index"}
    queue = _queue(columns, stride and stride // parts, parts)
    variables = sorted(location for location in locations if isinstance(location, Variable))
    rest = [cell for variable in variables for cell in cells(variable, parts)]
    ordered = sorted(set(constants), key=lambda each: (each.modulus, each.imaginary, each.value))
    cells_in_order = list(dict.fromkeys([*swapped, *queue, *rest]))
    hosts = [cell for cell in cells_in_order if _is_named(cell, QUEUE_PREFIX)]
    sharing = dict(
        zip((cell for cell in rest if _is_named(cell, GUEST_PREFIX)), hosts, strict=False)
    )
    own = [cell for cell in cells_in_order if cell not in sharing]
    guests = tuple((guest, own.index(host)) for guest, host in sharing.items())
    return Layout((*own, *ordered), len(swapped), parts, guests)


def _groups(keyed: list[tuple[Variable, ...]], parts: int) -> list[Cell]:
    """A digit is XORed into an address, so each group starts at a multiple of its size.

    Choices whose orders differ by such an XOR share a group, as those of a ladder's swap do.
    """
    groups = set()
    for options in keyed:
        if len(options) < 2 or len(options).bit_count() != 1:
            raise InfeasibleError(_NO_GROUPS)
        least = options.index(min(options))
        groups.add(tuple(options[least ^ digit] for digit in range(len(options))))
    grouped = [
        Cell(variable, part)
        for group in sorted(groups, key=lambda group: (-len(group), group))
        for _, part in cells(group[0], parts)
        for variable in group
    ]
    if len(set(grouped)) != len(grouped):
        raise InfeasibleError(_NO_GROUPS)
    return grouped


def _is_named(cell: Cell, prefix: str) -> bool:
    return isinstance(cell.location, Variable) and cell.location.name.startswith(prefix)


def _queue(indexed: set[tuple[Variable, ...]], stride: int | None, parts: int) -> list[Cell]:
    """Each choice by index is a column. Columns lie side by side in blocks, `stride` wide."""
    # A choice that starts further up the same variables needs no registers of its own.
    upper_parts = {options[first:] for options in indexed for first in range(1, len(options))}
    blocks: list[list[tuple[Variable, ...]]] = []
    for column in sorted(indexed - upper_parts):
        last = blocks[-1] if blocks else []
        width = sum(len(cells(options[0], parts)) for options in (*last, column))
        if last and len(last[0]) == len(column) and width <= (stride or width):
            last.append(column)
        else:
            blocks.append([column])
    queue: list[Cell] = []
    for block in blocks:
        start = len(queue)
        for number, slot in enumerate(zip(*block, strict=True)):
            while len(queue) < start + number * (stride or 0):
                queue.append(Cell(Variable(f"unused.{len(queue)}", degree=1), 0))
            queue += (cell for variable in slot for cell in cells(variable, parts))
    return queue


def check_addressing(
    program: Program,
    layout: Layout,
    recoding: Sequence[Sequence[int]] = (),
    stride: int = SLOT_REGISTERS,
) -> None:
    """The controller moves addresses by fixed rules, which the program's choices must fit.

    `recoding` has, for each key digit, the registers that the lowest addresses stand for. Without
    it, the digit is XORed into them. An indexed address moves by `stride` for each slot.
    """
    moved = len(recoding[0]) if recoding else layout.swapped_registers
    keyed = {
        call.routine: task.digit_bits
        for task in sorted(program.tasks, key=lambda task: task.digit_bits)
        for call in task.calls
        if call.key_step
    }
    for routine in program.routines:
        for location in routine.graph.locations:
            first = layout.register(Cell(location, 0))
            if isinstance(location, Choice):
                wanted = [layout.register(Cell(option, 0)) for option in location.options]
                if location.by == "key" and recoding:
                    reached = [row[first] for row in recoding if first < moved]
                elif location.by == "key":
                    digits = range(1 << keyed.get(routine, 0))
                    reached = [first ^ digit for digit in digits if first < moved]
                else:
                    reached = [first + stride // layout.parts * slot for slot in range(len(wanted))]
                fits = reached == wanted and (routine in keyed) == (location.by == "key")
            else:
                fits = routine not in keyed or first >= moved
            if not fits:
                raise InfeasibleError(
                    f"workload: this machine cannot address {location} in {routine.name}"
                )
