"""What one lane of the MAC computes. A product runs the state machine's passes, word by word."""

from isosim.machines.carmela.model.encoding import Opcode
from isosim.machines.carmela.model.machine import CarmelaMachine
from isosim.models.words import join, split


class Mac:
    """Each operation returns None if its result overflows."""

    def __init__(self, machine: CarmelaMachine) -> None:
        self._machine = machine
        self._bits, self._words = machine.mac_bits, machine.words
        self._mask = (1 << machine.mac_bits) - 1
        self._limit = 1 << (machine.montgomery_bits - 1)
        self._inverse = pow(-machine.modulus, -1, 1 << machine.mac_bits)
        self._reducer = self._split(machine.reducer)

    def add(self, left: int, right: int) -> int | None:
        """The sum, which is not reduced."""
        return left + right if -self._limit <= left + right < self._limit else None

    def reduce(self, value: int) -> int | None:
        """Brings a value from [−2p, 2p) into [0, p), in the MAC's three sweeps."""
        p = self._machine.modulus
        for _ in range(2):
            if value < 0:
                value += p
        if value >= p:
            value -= p
        return value if 0 <= value < p else None

    def test(self, left: int, right: int, odd: bool) -> int:
        """`right` if `left`, from [0, p], is zero modulo p (or is `odd`), and otherwise 0."""
        p = self._machine.modulus
        holds = (left % 2 == 1 and left != p) if odd else left in (0, p)
        return right if holds else 0

    def multiply(self, opcode: Opcode, left: int, right: int) -> int:
        """Cannot overflow: the product of two registers, over R, is at most R/4 in size."""
        bits, mask, result = self._bits, self._mask, [0] * self._words
        memory = self._split(left), self._split(right), result, self._reducer
        accumulator = 0
        for factors, doubled, quotient, shifts in self._machine.passes(opcode):
            if factors:
                (first, low), (second, high) = factors
                product = memory[first][low] * memory[second][high]
                accumulator += 2 * product if doubled else product
            elif quotient is not None:
                result[quotient] = (accumulator & mask) * self._inverse & mask
            for place in shifts:
                if place is not None:
                    result[place] = accumulator & mask
                accumulator >>= bits
        unsigned = join(result, bits)
        # In two's complement, the top bit counts as negative.
        return unsigned - 2 * (unsigned & self._limit)

    def _split(self, value: int) -> list[int]:
        """The top word carries the sign."""
        bits, top = self._bits, self._words - 1
        return [*split(value, top, bits), value >> (bits * top)]
