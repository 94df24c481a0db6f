"""The double-length product of two operands, by each method of Seo et al. 2021, section 4.1."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from isosim.machines.cortex_m4.compiler.columns import Columns
from isosim.machines.cortex_m4.compiler.writer import LEFT, RIGHT, Writer, blocks
from isosim.machines.cortex_m4.model.thumb import Mnemonic, Register


def scan_operands(width: int, writer: Writer, words: int, product: Register) -> None:
    """Each row holds `width` words of one operand, and passes every word of the other by them."""
    columns = Columns(writer, product)
    for row in blocks(words, width):
        held = {i: writer.load(LEFT, i) for i in row}
        for j in range(words):
            columns.open(row.start + j)
            passing = writer.load(RIGHT, j)
            for i in row:
                columns.multiply(i + j, [(held[i], passing)])
            columns.close(row.start + j)
            writer.release([passing])
        columns.end_row()
        writer.release(held.values())
    writer.release([LEFT, RIGHT])


def scan_products(size: int, writer: Writer, words: int, product: Register) -> None:
    """Comba's method on blocks of `size` words: each word of the product is stored once."""

    def fetch(pointer: Register, at: int) -> Register:
        return writer.load(pointer, at) if at < words else writer.constant(0)

    def add_block(left: int, right: int) -> None:
        xs = [fetch(LEFT, left + i) for i in range(size)]
        ys = [fetch(RIGHT, right + j) for j in range(size)]
        window = total[:size]
        for j, y in enumerate(ys):
            window.append(writer.constant(0))
            for i, x in enumerate(xs):
                writer.emit(Mnemonic.UMAAL, window[i + j], window[-1], x, y)
        for at, addend in enumerate((*window[size:], 0), start=size):
            mnemonic = Mnemonic.ADDS if at == size else Mnemonic.ADCS
            writer.emit(mnemonic, total[at], total[at], addend)
        writer.release([*xs, *ys, *window[size:]])

    starts = range(0, words, size)
    total: list[Register] = []
    for column in range(0, 2 * words, size):
        total += [writer.constant(0) for _ in range(2 * size + 1 - len(total))]
        for left in starts:
            if column - left in starts:
                add_block(left, column - left)
        for at in range(column, min(column + size, 2 * words)):
            writer.store(total.pop(0), product, at)
    writer.release([*total, LEFT, RIGHT])


def cache_operands(
    width: int, spilled: bool, writer: Writer, words: int, product: Register
) -> None:
    """Hutter and Wenger's rows. Each bends once, so that every column loads one operand word.

    With `spilled` pointers, one register points at whichever operand the row is loading.
    """
    columns, operands = Columns(writer, product), _Operands(writer, spilled)
    for first in reversed(range(0, words, width)):
        end = words - first
        operands.fetch(LEFT, range(first, min(first + width, words)))
        operands.fetch(RIGHT, range(min(width, end)))
        for column in range(first, words + end - 1):
            lowest = max(first, column - end + 1)
            lefts = range(lowest, min(lowest + width, column + 1, words))
            columns.open(column)
            operands.fetch(RIGHT, range(column - lefts[-1], column - lowest + 1))
            operands.fetch(LEFT, lefts)
            held = operands.held
            columns.multiply(column, [(held[LEFT, i], held[RIGHT, column - i]) for i in lefts])
            columns.close(column)
            if column - lowest == end - 1:
                operands.drop(LEFT, lowest)
            if lefts[-1] == words - 1 or (len(lefts) == width and column - lowest < end - 1):
                operands.drop(RIGHT, column - lefts[-1])
        columns.end_row()
    operands.release_pointers()


class _Operands:
    """The operand words that are in registers."""

    def __init__(self, writer: Writer, spilled: bool) -> None:
        self.held: dict[tuple[Register, int], Register] = {}
        self._writer = writer
        self._pointers = {} if spilled else {LEFT: LEFT, RIGHT: RIGHT}

    def fetch(self, operand: Register, words: range) -> None:
        for at in words:
            if (operand, at) not in self.held:
                if operand not in self._pointers:
                    self.release_pointers()
                    self._pointers = {operand: self._writer.reload(operand)}
                self.held[operand, at] = self._writer.load(self._pointers[operand], at)

    def drop(self, operand: Register, at: int) -> None:
        self._writer.release([self.held.pop((operand, at))])

    def release_pointers(self) -> None:
        self._writer.release(self._pointers.values())


class Method(NamedTuple):
    """How a product is written, and the pointers that it needs moved to the stack first."""

    write: Callable[[Writer, int, Register], None]
    """Frees the operands' pointers when it ends."""
    spills: tuple[Register, ...] = ()


METHODS = {
    "operand-scanning": Method(partial(scan_operands, 1)),
    "product-scanning": Method(partial(scan_products, 1)),
    "hybrid-scanning": Method(partial(scan_products, 2)),
    "operand-caching": Method(partial(cache_operands, 3, False)),
    "refined-operand-caching": Method(partial(cache_operands, 4, True), (LEFT, RIGHT)),
    "wide-operand-scanning": Method(partial(scan_operands, 5)),
}
