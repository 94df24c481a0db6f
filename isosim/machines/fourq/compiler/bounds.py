"""The fewest cycles in which the FourQ core could run a routine's code, in any style."""

from dataclasses import dataclass

from isosim.machines.fourq.compiler.chains import forwardable
from isosim.machines.fourq.model.timing import ADDER_CYCLES, LANES, SumChain
from isosim.strategies.codegen.code import Code, Kind

_SUM, _PRODUCT = (SumChain(from_product, length=1, wait=0) for from_product in (False, True))


@dataclass(frozen=True)
class RoutineBounds:
    code: Code

    @property
    def bounds(self) -> dict[str, int]:
        """The cycles that this code needs for each reason alone."""
        operations = self.code.operations
        products = sum(operation.kind is Kind.MULTIPLY for operation in operations)
        return {
            "critical path": self._critical_path(),
            "multiplier": products and (products - 1) * LANES.interval + _PRODUCT.write + 1,
            "adder": len(operations) and (len(operations) - 1) * ADDER_CYCLES + _SUM.write + 1,
        }

    @property
    def bound(self) -> int:
        return max(self.bounds.values())

    def _critical_path(self) -> int:
        writes: list[int] = []
        for operation in self.code.operations:
            alone = (_PRODUCT if operation.kind is Kind.MULTIPLY else _SUM).write
            earliest = (
                writes[need] + (ADDER_CYCLES if need in forwardable(operation) else 1 + alone)
                for need in operation.needs
            )
            writes.append(max(earliest, default=alone))
        return max(writes, default=0) + 1
