"""What every kind of multiplier is to the core."""

from abc import abstractmethod

from isosim.machines.systolic.units.unit import Unit
from isosim.models.opcodes import MULTIPLY, Opcode
from isosim.models.reduction import Reduction


class Multiplier(Unit):
    """All the multipliers of one core, as one unit. They give products below 2p."""

    name = "multiplier"
    opcodes: tuple[Opcode, ...] = (MULTIPLY,)
    results = ("product",)
    takes_lanes = True

    @property
    @abstractmethod
    def montgomery_bits(self) -> int:
        """R = 2^montgomery_bits exceeds 4p, unless it is 1."""

    @property
    def reduction(self) -> Reduction:
        """What fixes the bits of its products."""
        return Reduction(self.montgomery_bits)

    @property
    def fields(self) -> dict[str, tuple[str, ...]]:
        """As in the paper, its field also ends a routine, after which its turns start again."""
        return {self.name: (*(opcode.name for opcode in self.opcodes), "return")}
