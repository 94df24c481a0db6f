"""Montgomery reduction by rows of quotient words (Seo et al. 2021, section 4.3)."""

from isosim.machines.cortex_m4.compiler.columns import Columns
from isosim.machines.cortex_m4.compiler.writer import RESULT, Writer, blocks
from isosim.machines.cortex_m4.model.thumb import WORD_BITS, Mnemonic, Register
from isosim.models.words import operand_words, split, zero_words

ROW_WORDS = 4


def reduce(writer: Writer, modulus: int, product: Register) -> None:
    """Writes (product + quotient·p) / R to the result. The modulus is in the instructions.

    If p + 1 ends in zero words, a quotient word is its column as it stands, and only the other
    words of p + 1 are multiplied. Any other prime costs one more product for each quotient word.
    """
    words, zeros = operand_words(modulus, WORD_BITS), zero_words(modulus, WORD_BITS)
    reducer = split(modulus + 1 if zeros else modulus, words, WORD_BITS)
    columns = Columns(writer, product, filled=range(2 * words))
    result = writer.reload(RESULT)

    def quotient_word(column: int) -> Register:
        if zeros:
            return columns.remove(column)
        quotient = writer.constant(pow(-modulus, -1, 1 << WORD_BITS))
        writer.emit(Mnemonic.MUL, quotient, quotient, columns.word(column))
        columns.multiply(column, [(quotient, constants[0])])
        writer.release([columns.remove(column)])
        return quotient

    for row in blocks(words, ROW_WORDS):
        # No later row adds to these columns.
        final = range(words, row.stop + zeros if row.stop < words else 2 * words)
        quotients: dict[int, Register] = {}
        constants: dict[int, Register] = {}
        for column in range(row.start, row.stop + words):
            if row.stop <= column < row.start + zeros:
                continue
            columns.open(column)
            if zeros <= column - row.start < words:
                constants[column - row.start] = writer.constant(reducer[column - row.start])
            pairs = [
                (q, constants[column - i]) for i, q in quotients.items() if column - i in constants
            ]
            columns.multiply(column, pairs)
            if column in row:
                quotients[column] = quotient_word(column)
            else:
                columns.close(column, (result, column - words) if column in final else None)
            if column - row[-1] in constants:
                writer.release([constants.pop(column - row[-1])])
        writer.release(quotients.values())
