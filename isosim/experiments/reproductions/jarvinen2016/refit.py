"""Fits the scalar unit's overhead to its cycles in Table 3."""

from isosim.design.point import resolve
from isosim.experiments.reproductions.comparison import published_table
from isosim.machines.fourq.keys import FourQBuild


def refit() -> dict[str, float]:
    """The default of `scalar_control_cycles`: the published cycles, less those that we count."""
    cycles = {row["operation"]: row["cycles"] for row in published_table("jarvinen2016-table3")}
    build = resolve({"preset": "jarvinen2016", "scalar_control_cycles": 0}).build()
    assert isinstance(build, FourQBuild)
    return {"scalar_control_cycles": int(cycles["Scalar unit"]) - build.scalar_unit_cycles}
