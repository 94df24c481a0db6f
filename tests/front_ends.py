"""What several tools make of an export's Verilog, short of running it."""

from pathlib import Path

from pyslang import DiagnosticEngine
from pyslang.driver import Driver
from pyslang.syntax import SyntaxKind

from isosim.rtl.flows.tools import call, make

_GENERATING = SyntaxKind.IfGenerate, SyntaxKind.LoopGenerate, SyntaxKind.CaseGenerate
_RUN_REPORT = "- V e r i l a t i o n", "- Verilator: "
_AS_QUARTUS = "--translate-off-format synthesis,translate_off,translate_on"
"""Quartus does not define SYNTHESIS, and skips what stands between these comments."""


def check_lint(folder):
    """Verilator's `-Wall` finds nothing. Its later versions report on their own run in any case."""
    printed = make(Path(folder), "lint").splitlines()
    assert [line for line in printed if not line.startswith(_RUN_REPORT)] == []


def check_front_ends(folder):
    """Verilator's `-Wall`, slang and Icarus accept the export, and it keeps Quartus's rules."""
    folder = Path(folder).resolve()
    core, benches = sorted(folder.glob("rtl/*.sv")), sorted(folder.glob("tb/*.sv"))
    check_lint(folder)
    assert slang_errors([*core, *benches]) == ""
    assert quartus_obstacles(core) == []
    tops = [f"-s{bench.stem}" for bench in benches]
    call(["iverilog", "-g2012", "-tnull", *tops, *map(str, core + benches)], folder)


def _parsed(sources, options=""):
    driver = Driver()
    driver.addStandardArgs()
    assert driver.parseCommandLine(f"slang {options}")
    for source in sources:
        driver.sourceLoader.addFiles(str(source))
    assert driver.processOptions()
    assert driver.parseAllSources()
    return driver


def slang_errors(sources):
    """As slang prints them, after it has elaborated the modules that no other one uses."""
    driver = _parsed(sources)
    errors = [found for found in driver.createCompilation().getAllDiagnostics() if found.isError()]
    return DiagnosticEngine.reportAll(driver.sourceManager, errors)


def quartus_obstacles(sources):
    """Each line that generates outside `generate`, or that would be synthesised to open a file."""
    driver, obstacles = _parsed(sources, _AS_QUARTUS), []

    def generates(node):
        if node.parent.kind == SyntaxKind.ModuleDeclaration:
            obstacles.append(str(node).strip().splitlines()[0])

    def calls(node):
        if node.systemIdentifier.valueText == "$fopen":
            obstacles.append("$fopen")

    visitors = dict.fromkeys(_GENERATING, generates) | {SyntaxKind.SystemName: calls}
    for tree in driver.syntaxTrees:
        tree.root.visit(lookup_table=visitors)
    return obstacles
