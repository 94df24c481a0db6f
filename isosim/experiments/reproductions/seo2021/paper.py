"""Seo, Anastasova, Jalali and Azarderakhsh 2021: SIKE on the Cortex-M4."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from isosim.design.point import resolve
from isosim.design.prime_key import prime_of
from isosim.errors import CheckError
from isosim.experiments.evaluation.evaluating import evaluate_verified, execute
from isosim.experiments.evaluation.sampling import draw_inputs
from isosim.experiments.reproductions.comparison import (
    ComparedFigure,
    Reproduction,
    published_table,
)
from isosim.machines.cortex_m4.build import CortexBuild
from isosim.machines.cortex_m4.compiler.kernels import product_kernel, square_kernel
from isosim.machines.cortex_m4.engine.core import KernelRun, run_kernel
from isosim.machines.cortex_m4.keys import simulate_kernels
from isosim.machines.cortex_m4.model.thumb import WORD_BITS
from isosim.machines.cortex_m4.model.timing import call_cycles
from isosim.models.words import ceil_div, operand_words

CITATION = (
    "Seo, Anastasova, Jalali and Azarderakhsh, Supersingular Isogeny Key Encapsulation (SIKE) "
    "Round 2 on ARM Cortex-M4, IEEE Transactions on Computers, 2021"
)
NOTES = [
    "Nothing is fitted. The paper measured a board, and we count the instructions of our own "
    "kernels, from a kernel's first instruction to the end of its return.",
    "Table 2 counts the product alone, without the function's entry, reduction and return.",
    "Table 6: our model follows Arm's rule, by which an STR, and an LDR after an LDR, take one "
    "cycle. The paper gives two cycles for an access of one register. "
    "'Why: no overlap' charges that (`access_overlap: false`), which "
    "closes most of the gap. Table 6 also holds the 168 MHz figures, with the flash's wait states. "
    "Our square doubles its operand as it is loaded, and not on the stack.",
    "Table 7: for n words, our addition and subtraction make 5n memory accesses, as 2p is in the "
    "instructions; the paper's make 6n and 5.5n. A timing on a board also holds the call, which "
    f"is {call_cycles(2)} cycles here. The paper has too little detail to place the rest.",
    "Table 8: the totals are faster because the kernels are. 'Why: the paper's kernels' runs our "
    "programs with the kernel cycles of Table 8 in place of the simulated ones.",
]

_PAPERS_METHOD = "refined-operand-caching"
_KERNELS = {"Table 6": ("multiply", "square"), "Table 7": ("add", "subtract")}
_PHASES = ("keygen", "encaps", "decaps")


def reproduce(seed: int) -> Reproduction:
    """Tables 2 and 4 to 8, and two further runs that show why our cycles are fewer."""
    totals = published_table("seo2021-table8")
    cells = [*_memory_accesses(), *_bare_kernels()]
    for table, names in _KERNELS.items():
        cells += _field_kernels(table, names, overlap=True)
    for row in totals:
        phases = evaluate_verified({"preset": "seo2021", "prime": row["prime"]}, seed).phases
        cells += _totals("Table 8", row, phases, "simulated")
    cells += _field_kernels("Why: no overlap", _KERNELS["Table 6"], overlap=False)
    for row in totals:
        cells += _totals(
            "Why: the paper's kernels", row, _with_papers_kernels(row, seed), "estimated"
        )
    return Reproduction(CITATION, cells, NOTES)


def _runs(prime: str, method: str = _PAPERS_METHOD, overlap: bool = True) -> dict[str, KernelRun]:
    return simulate_kernels(prime_of(prime).value, method, overlap)


def _memory_accesses() -> Iterator[ComparedFigure]:
    for row in published_table("seo2021-table2"):
        label, method = row.pop("method"), row.pop("multiplication")
        for column, published in row.items():
            prime, access = column.split()
            ours = getattr(_runs(prime, method)["multiply"].sections["product"], access)
            bits = WORD_BITS * operand_words(prime_of(prime).value, WORD_BITS)
            yield ComparedFigure(
                "Table 2", label, f"{bits}-bit {access}", int(published), ours, kind="count"
            )


def _bare_kernels() -> Iterator[ComparedFigure]:
    for row in published_table("seo2021-tables4-5"):
        bits, name = int(row["bits"]), row["kernel"]
        words, operand = ceil_div(bits, WORD_BITS), (1 << bits) * 6 // 7
        kernel = (
            product_kernel(words, _PAPERS_METHOD) if name == "product" else square_kernel(words)
        )
        run = run_kernel(kernel, [operand] * kernel.operands)
        if run.value != operand**2:
            raise CheckError(f"the {bits}-bit {name} differs from the integers' result")
        published = int(row["cycles"])
        yield ComparedFigure(
            row["table"],
            f"{bits}-bit {name}",
            "cycles",
            published,
            run.total.cycles,
            kind="routine",
        )


def _field_kernels(table: str, names: tuple[str, ...], overlap: bool) -> Iterator[ComparedFigure]:
    for row in published_table("seo2021-tables6-7"):
        runs = _runs(row["prime"], overlap=overlap)
        for name in names:
            ours = runs[name].total.cycles
            yield ComparedFigure(table, row["prime"], name, int(row[name]), ours, kind="routine")


def _totals(
    table: str, row: Mapping[str, str], phases: Mapping[str, int], basis: str
) -> Iterator[ComparedFigure]:
    for phase in _PHASES:
        yield ComparedFigure(
            table, row["prime"], phase, int(row[phase]) * 10**6, phases[phase], basis=basis
        )


def _with_papers_kernels(row: Mapping[str, str], seed: int) -> Mapping[str, int]:
    design = resolve({"preset": "seo2021", "prime": row["prime"]})
    build, workload = design.build(), design.workload.workload()
    assert isinstance(build, CortexBuild)
    published = {name: int(row[name]) for names in _KERNELS.values() for name in names}
    processor = replace(build.processor, costs=build.processor.costs._replace(**published))
    inputs = draw_inputs(workload, None, seed)
    return execute(workload, replace(build, processor=processor), inputs).host.cycles
