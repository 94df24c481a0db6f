"""The fewest cycles in which the FourQ core could run a routine's code, in any style."""

from dataclasses import dataclass

from isosim.compiler.code import Code
from isosim.machines.fourq.compiler.chains import forwardable
from isosim.machines.fourq.model.timing import ADDER_CYCLES, LANES, SumChain
from isosim.models.opcodes import MULTIPLY

_SUM, _PRODUCT = (SumChain(from_product, length=1, wait=0) for from_product in (False, True))


def _in_a_row(count: int, interval: int, last: SumChain) -> int:
    """The cycles of `count` operations that start `interval` apart, up to the last one's write."""
    return (count - 1) * interval + last.write + 1 if count else 0


@dataclass(frozen=True)
class RoutineBounds:
    """Cycle counts that no schedule of this code can beat, for `explain`."""

    code: Code

    @property
    def bounds(self) -> dict[str, int]:
        """The cycles that this code needs for each reason alone."""
        operations = self.code.operations
        products = sum(operation.opcode is MULTIPLY for operation in operations)
        return {
            "critical path": self._critical_path(),
            "multiplier": _in_a_row(products, LANES.interval, _PRODUCT),
            "adder": _in_a_row(len(operations), ADDER_CYCLES, _SUM),
        }

    @property
    def bound(self) -> int:
        """The largest of the bounds, and so the one that counts."""
        return max(self.bounds.values())

    def _critical_path(self) -> int:
        writes: list[int] = []
        for operation, needs in zip(self.code.operations, self.code.needs, strict=True):
            passed_on = forwardable(self.code, operation)
            alone = (_PRODUCT if operation.opcode is MULTIPLY else _SUM).write
            earliest = (
                writes[at] + (ADDER_CYCLES if at in passed_on else 1 + alone) for at in needs
            )
            writes.append(max(earliest, default=alone))
        return max(writes, default=0) + 1
