"""Reports in the layout of Vivado's, with made-up figures, and no more than isosim reads."""


def write_reports(
    folder,
    part="xc7a100tcsg324-3",
    timed="7a100t-csg324",
    speed="-3",
    top="isogeny_core",
    timed_top="isogeny_core",
    hold=0.1,
    pulse=2.0,
    checks=(),
):
    """The period is 5 ns, and the setup slack 1 ns. A check is (kind, required, actual)."""
    folder.mkdir(exist_ok=True)
    used = {
        "Slice Logic": {"Slice LUTs": 1000, "Slice Registers": 900},
        "Slice Logic Distribution": {"Slice": 350},
        "Memory": {"Block RAM Tile": 4},
        "DSP": {"DSPs": 8},
    }
    tables = (_resources(number, *table) for number, table in enumerate(used.items(), 1))
    (folder / "utilization.txt").write_text(_header(top, part) + "\n" + "".join(tables))

    slacks = {"WNS(ns)": 1.0, "WHS(ns)": hold, "WPWS(ns)": pulse}
    lines = [
        _header(timed_top, timed) + f"| Speed File : {speed}  PRODUCTION 1.23\n",
        _timing("Design Timing Summary", slacks),
        _timing("Clock Summary", {"Clock": "clk", "Period(ns)": 5.0, "Frequency(MHz)": 200.0}),
        _timing("Intra Clock Table", {"Clock": "clk", **slacks}),
        *(
            f"{kind}  n/a  RAMB18E1/CLK  n/a  {need:.3f}  {has:.3f}  {has - need:.3f}  X0Y0  rom/C"
            for kind, need, has in checks
        ),
    ]
    (folder / "timing.txt").write_text("\n".join(lines) + "\n")


def _header(top, part):
    return f"| Tool Version : Vivado v.2024.1 (lin64)\n| Design : {top}\n| Device : {part}\n"


def _resources(number, title, used):
    rule = f"+{'-' * 22}+{'-' * 8}+"
    rows = (f"| {name:20} | {count:6} |" for name, count in used.items())
    heading = f"{number}. {title}"
    table = rule, f"| {'Site Type':20} | {'Used':6} |", rule, *rows, rule
    return "\n".join([heading, "-" * len(heading), "", *table, "", "", ""])


def _timing(title, cells):
    rows = cells, ["-" * len(name) for name in cells], cells.values()
    table = ("".join(f"{cell!s:>18}" for cell in row) for row in rows)
    return "\n".join(
        ["-" * 60, f"| {title}", f"| {'-' * len(title)}", "-" * 60, "", *table, "", ""]
    )
