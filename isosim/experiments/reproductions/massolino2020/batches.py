"""Carmela's batches: Table 3 from counted word operations, and the fit of the control overheads."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from isosim.design.point import resolve
from isosim.experiments.reproductions.comparison import ComparedFigure, published_table
from isosim.machines.carmela.model.encoding import CONTROL, LANES, Opcode
from isosim.machines.carmela.model.machine import (
    BUS_BITS,
    CONTROL_CYCLES,
    CORRECTIONS,
    CarmelaMachine,
    batch_cycles,
)
from isosim.machines.carmela.model.microcode import montgomery_passes, operand_passes
from isosim.models.words import ceil_div
from isosim.workloads.sike.workload import parameter_sets

FITTED_ROUTINES = {
    "Get_4_Isogenies": "get_4",
    "Eval_4_Isogenies": "eval_4_x1",
    "Eval_3_Isogenies": "eval_3_x1",
}
"""The rows of Table 4 that have no loop, and whose formulas are the paper's sum for sum."""

LADDERS = "Ladder 3 Points (oa bits)", "Ladder 3 Points (ob bits-1)"


def table3() -> Iterator[ComparedFigure]:
    for row in published_table("massolino2020-table3"):
        mac_bits, zero_words = int(row.pop("mac_bits")), int(row.pop("zero_words"))
        operation = row.pop("operation")
        name = f"Carmela{mac_bits}, {operation}" + f", zero words: {zero_words}" * bool(zero_words)
        for bits, cycles in row.items():
            if cycles:
                ours = _counted(operation, ceil_div(int(bits), mac_bits), zero_words)
                yield ComparedFigure(
                    "Table 3", name, f"{bits} bits", int(cycles), ours, kind="batch"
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


def table4() -> dict[tuple[int, str], dict[str, int]]:
    """By the MAC's bits and the prime, then by operation."""
    columns: dict[tuple[int, str], dict[str, int]] = {}
    for row in published_table("massolino2020-table4"):
        mac_bits, operation = int(row.pop("mac_bits")), row.pop("operation")
        for prime, cycles in row.items():
            columns.setdefault((mac_bits, prime), {})[operation] = int(cycles)
    return columns


def batches_of(keys: Mapping[str, object]) -> dict[str, Counter[Opcode]]:
    """The batches in the words of each routine of a design."""
    image = resolve(keys).build().image
    batches = {}
    for name, entry in image.routines.items():
        opcodes = [CONTROL.unpack(word)["opcode"] for word in image.program[entry:]]
        words = Counter(opcodes[: opcodes.index(Opcode.RETURN)])
        batches[name] = Counter({Opcode(one): words[one] // LANES[one] for one in LANES})
    return batches


def control_fit() -> Iterator[ComparedFigure]:
    """Least squares on what Table 4's routines take beyond the cycles of our batches."""
    terms, remainders = [], []
    parameters = {one.name: one for one in parameter_sets()}
    for (mac_bits, prime), column in table4().items():
        sizes = parameters[prime]
        machine = CarmelaMachine(sizes.prime.value, mac_bits)
        batches = batches_of({"machine": "carmela", "mac_bits": mac_bits, "prime": prime})
        rows = [(routine, float(column[row]), 0) for row, routine in FITTED_ROUTINES.items()]
        two, three = sizes.key_bits_2, sizes.key_bits_3
        # If both ladders fetch as many words of the key, they differ only in their steps.
        if ceil_div(two, BUS_BITS) == ceil_div(three, BUS_BITS):
            step = (column[LADDERS[1]] - column[LADDERS[0]]) / (three - two)
            rows.append(("three_point_step", step, 1))
        for routine, cycles, selects in rows:
            counts = batches[routine]
            terms.append((counts.total(), 1, selects))
            remainders.append(cycles - sum(n * machine.cycles(one) for one, n in counts.items()))
    fitted = np.linalg.lstsq(np.array(terms), np.array(remainders), rcond=None)[0]
    for (name, ours), value in zip(CONTROL_CYCLES._asdict().items(), fitted, strict=True):
        refit = round(float(value), 3)
        yield ComparedFigure(
            "Overheads refitted to Table 4", name, "cycles", refit, ours, True, "estimated", "fit"
        )
