"""The 7 series and UltraScale+: Yosys counts their cells, and the user's Vivado routes them."""

from isosim.models.technologies.area import Area
from isosim.rtl.flows.flow import Flow, Job, Measurement
from isosim.rtl.flows.yosys import Netlist, run_yosys

# The LUTs that each cell occupies (UG474 and UG574).
_LUTS = {
    **{f"LUT{inputs}": 1 for inputs in range(1, 7)},
    **dict.fromkeys(("INV", "SRL16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
    **dict.fromkeys(
        ("RAM32M16", "RAM64M8", "RAM256X1D", "RAM512X1S", "RAM32X16DR8", "RAM64X8SW"), 8
    ),
}


def count_area(netlist: Netlist) -> Area:
    """Yosys does not place, so there are no slices."""
    return Area(
        luts=sum(_LUTS.get(kind, 0) * count for kind, count in netlist.cells.items()),
        ffs=netlist.count("FD"),
        dsps=netlist.count("DSP48"),
        brams=netlist.count("RAMB36") + netlist.count("RAMB18") / 2,
    )


def _synthesise(job: Job) -> Measurement:
    netlist = run_yosys(job)
    latches = netlist.count("LD", "$_DLATCH")
    return Measurement(
        "synthesised", netlist.tool, count_area(netlist), cells=netlist.cells, latches=latches
    )


FLOW = Flow(
    {
        f"synth/{name}": f"xilinx/{name}"
        for name in ("yosys.ys", "netlist.ys", "vivado.tcl", "clock.xdc")
    },
    _synthesise,
    route=None,
    no_route="run `vivado -mode batch -source synth/vivado.tcl` there, and `isosim calibrate` "
    "learns from its reports",
)
