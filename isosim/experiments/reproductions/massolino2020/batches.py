"""Table 3: the cycles of one batch, by the model's formula from the word operations it counts."""

from collections.abc import Iterator

from isosim.experiments.reproductions.comparison import ComparedFigure, published_table
from isosim.machines.carmela.model.encoding import Opcode
from isosim.machines.carmela.model.machine import CORRECTIONS, batch_cycles
from isosim.machines.carmela.model.microcode import montgomery_passes, operand_passes
from isosim.models.words import ceil_div


def table3() -> Iterator[ComparedFigure]:
    """Each cell that the paper fills in. No engine runs, so their basis is `rule`."""
    for row in published_table("massolino2020-table3"):
        mac_bits, zero_words = int(row.pop("mac_bits")), int(row.pop("zero_words"))
        operation = row.pop("operation")
        name = f"Carmela{mac_bits}, {operation}"
        if zero_words:
            name += f", zero words: {zero_words}"
        for bits, cycles in row.items():
            if cycles:
                ours = _counted(operation, ceil_div(int(bits), mac_bits), zero_words)
                yield ComparedFigure(
                    "Table 3", name, f"{bits} bits", int(cycles), ours, basis="rule", kind="batch"
                )


def _counted(operation: str, words: int, zero_words: int) -> int:
    square = operation.startswith("Square")
    plain = sum(len(list(operand_passes(words, at, square))) for at in range(2 * words))
    reduced = len(montgomery_passes(words, zero_words, square))
    opcode, passes = {
        "Mult. no red.": (Opcode.MULTIPLY, plain),
        "Mult. with red.": (Opcode.MULTIPLY, reduced),
        "Square no red.": (Opcode.SQUARE, plain),
        "Square with red.": (Opcode.SQUARE, reduced),
        "Add/Sub no red.": (Opcode.ADD, words),
        "Add/Sub with red.": (Opcode.ADD, words + CORRECTIONS * words),
        "Iterative red.": (Opcode.REDUCE, CORRECTIONS * words),
    }[operation]
    return batch_cycles(opcode, passes)
