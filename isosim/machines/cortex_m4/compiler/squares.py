"""The double-length square by the doubled-operand method (Seo et al. 2021, section 4.2)."""

from isosim.machines.cortex_m4.compiler.columns import Columns
from isosim.machines.cortex_m4.compiler.writer import LEFT, Writer, blocks
from isosim.machines.cortex_m4.model.thumb import Mnemonic, Register

ROW_WORDS = 4


def square(writer: Writer, words: int, product: Register) -> None:
    """Each word is multiplied by itself, and by twice the words above it. The top bit must be 0.

    The paper keeps the doubled operand on the stack. Here a word is doubled as it is loaded, with
    the bit that it passes on in the carry flag, which no column of a square needs.
    """
    columns = Columns(writer, product)
    for row in blocks(words, ROW_WORDS):
        held = {i: writer.load(LEFT, i) for i in row}
        for j in range(row.start, words):
            columns.open(row.start + j)
            if j > row.start:
                plain = held[j] if j in row else writer.load(LEFT, j)
                doubled = writer.take() if j in row else plain
                first = j == row.start + 1
                writer.emit(Mnemonic.ADDS if first else Mnemonic.ADCS, doubled, plain, plain)
                for i in range(row.start, min(j, row.stop)):
                    if i == j - 1 and not first:  # The low bit came from word i itself.
                        writer.emit(Mnemonic.BIC, doubled, doubled, 1)
                    columns.multiply(i + j, [(held[i], doubled)])
                writer.release([doubled])
            if j in row:
                columns.multiply(2 * j, [(held[j], held[j])])
            columns.close(row.start + j)
        columns.end_row()
        writer.release(held.values())
    writer.release([LEFT])
