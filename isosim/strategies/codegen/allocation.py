"""Register allocation for the values that live inside one routine."""

from collections.abc import Sequence

from isosim.caches import cached
from isosim.kernel.schedule import allocate
from isosim.strategies.codegen.code import Code


def allocate_scratch(code: Code, reads: Sequence[int], writes: Sequence[int]) -> dict[int, int]:
    """A scratch register, counted from 0, for each operation that has no target.

    `reads` and `writes` are each operation's cycles. A register is held from its write to its last
    read, and as few are used as that allows.
    """
    values, uses = _scratch_values(code)
    registers = allocate([writes[at] for at in values], reads, uses)
    return dict(zip(values, registers, strict=True))


@cached(512)
def _scratch_values(code: Code) -> tuple[list[int], list[tuple[int, int]]]:
    """The operations with no target, and each (place among those, reader)."""
    values = [at for at, operation in enumerate(code.operations) if operation.target is None]
    places = {at: place for place, at in enumerate(values)}
    return values, [
        (places[operand], reader)
        for reader, operation in enumerate(code.operations)
        for operand in operation.operands
        if isinstance(operand, int) and operand in places
    ]
