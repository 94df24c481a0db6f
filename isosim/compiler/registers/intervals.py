"""Register allocation for the values that live inside one routine."""

from collections.abc import Collection, Sequence

from isosim.caches import cached
from isosim.compiler.code import Code
from isosim.kernel.schedule import allocate


def allocate_scratch(
    code: Code, reads: Sequence[int], writes: Sequence[int], among: Collection[int] | None = None
) -> dict[int, int]:
    """A scratch register, counted from 0, for each operation that has no target.

    `reads` and `writes` are each operation's cycles. A register is held from its write to its last
    read, and as few are used as that allows. With `among`, only those operations get one.
    """
    values, uses = _scratch_values(code) if among is None else _with_uses(code, sorted(among))
    registers = allocate([writes[at] for at in values], reads, uses)
    return dict(zip(values, registers, strict=True))


@cached(512)
def _scratch_values(code: Code) -> tuple[list[int], list[tuple[int, int]]]:
    operations = enumerate(code.operations)
    return _with_uses(code, [at for at, operation in operations if operation.target is None])


def _with_uses(code: Code, values: list[int]) -> tuple[list[int], list[tuple[int, int]]]:
    """The values, and each (place among them, reader)."""
    places = {at: place for place, at in enumerate(values)}
    return values, [
        (places[operand], reader)
        for reader, operation in enumerate(code.operations)
        for operand in operation.operands
        if isinstance(operand, int) and operand in places
    ]
