"""A LiteX system of a VexRiscv and an export with a bus, which Verilator runs.

    python system.py EXPORT FOLDER

It builds `firmware.c` and the system in FOLDER, and prints the firmware's `report.txt`.
"""

import subprocess
import sys
from pathlib import Path

from litex.build.generic_platform import GenericPlatform, Pins
from litex.build.io import CRG
from litex.soc.integration.common import get_mem_data
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore
from litex.soc.interconnect import axi, wishbone
from migen import ClockSignal, Display, Finish, If, Instance, ResetSignal, Signal

HERE = Path(__file__).resolve().parent
CORE, CONSOLE = 0x8000_0000, 0x8000_1000
"""The processor does not cache addresses from here up. `firmware.c` has the same two."""
USED = "memcpy", "memmove", "memset", "memcmp"


class System(SoCCore):
    """The processor with its ROM and its RAM, the core, and a console."""

    def __init__(self, platform, firmware):
        super().__init__(
            platform,
            clk_freq=100_000_000,
            cpu_type="vexriscv",
            integrated_rom_size=0x8000,
            integrated_rom_init=get_mem_data(str(firmware), endianness="little"),
            integrated_sram_size=0x2000,
            with_uart=False,
            with_timer=False,
        )
        self.submodules.crg = CRG(platform.request("clk"))
        self.add_core()
        self.add_console()

    def add_core(self):
        """All that a system of your own needs."""
        port = axi.AXILiteInterface(data_width=32, address_width=32)
        self.bus.add_slave("core", port, SoCRegion(origin=CORE, size=0x1000, cached=False))
        self.irq.add("core")
        self.specials += Instance(
            "isogeny_core_ip",
            i_aclk=ClockSignal(),
            i_aresetn=~ResetSignal(),
            o_irq=self.cpu.interrupt[self.irq.locs["core"]],
            i_s_axi_awaddr=port.aw.addr[:12],
            i_s_axi_awprot=0,
            i_s_axi_awvalid=port.aw.valid,
            o_s_axi_awready=port.aw.ready,
            i_s_axi_wdata=port.w.data,
            i_s_axi_wstrb=port.w.strb,
            i_s_axi_wvalid=port.w.valid,
            o_s_axi_wready=port.w.ready,
            o_s_axi_bresp=port.b.resp,
            o_s_axi_bvalid=port.b.valid,
            i_s_axi_bready=port.b.ready,
            i_s_axi_araddr=port.ar.addr[:12],
            i_s_axi_arprot=0,
            i_s_axi_arvalid=port.ar.valid,
            o_s_axi_arready=port.ar.ready,
            o_s_axi_rdata=port.r.data,
            o_s_axi_rresp=port.r.resp,
            o_s_axi_rvalid=port.r.valid,
            i_s_axi_rready=port.r.ready,
        )

    def add_console(self):
        """A read gives the cycles so far. A write prints a character, and one of 0 is the end."""
        port = wishbone.Interface()
        self.bus.add_slave("console", port, SoCRegion(origin=CONSOLE, size=0x1000, cached=False))
        character, writes = Signal(8), port.ack & port.we
        self.comb += character.eq(port.dat_w)
        self.sync += [
            port.dat_r.eq(port.dat_r + 1),
            port.ack.eq(port.cyc & port.stb & ~port.ack),
            If(writes & (character != 0), Display("console %d", character)),
            If(writes & (character == 0), Finish()),
        ]


def run(*command, folder):
    """Runs a program in a folder, and returns what it prints."""
    command = list(map(str, command))
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_firmware(export, folder):
    """The driver needs only `string.h` of a C library, which `firmware.c` supplies."""
    (folder / "string.h").write_text("".join(f"#define {name} __builtin_{name}\n" for name in USED))
    run(
        *("riscv64-unknown-elf-gcc", "-march=rv32im", "-mabi=ilp32", "-O2", "-ffreestanding"),
        *("-nostdlib", "-T", HERE / "firmware.ld", "-I.", "-I", export / "driver"),
        *(HERE / "firmware.c", *export.glob("driver/*.c"), "-o", "firmware.elf"),
        folder=folder,
    )
    run("riscv64-unknown-elf-objcopy", "-Obinary", "firmware.elf", "firmware.bin", folder=folder)
    return folder / "firmware.bin"


def main(export, folder):
    """The export's first known answer is the signature that the firmware verifies."""
    folder.mkdir(parents=True, exist_ok=True)
    lines = (export / "tb/answers.txt").read_text().splitlines()
    answer = dict(line.split(" = ") for line in lines)
    with (folder / "example.h").open("w") as header:
        for name in ("pk", "sm"):
            numbers = ", ".join(map(str, bytes.fromhex(answer[name])))
            print(f"static const unsigned char {name}[] = {{{numbers}}};", file=header)

    platform = GenericPlatform("", [("clk", 0, Pins(1))], name="system")
    system = System(platform, build_firmware(export, folder))
    system.finalize()
    verilog = platform.get_verilog(system, name="system")
    for name, text in {"system.v": verilog.main_source, **verilog.data_files}.items():
        (folder / name).write_text(text)
    sources = [path for path, *_ in platform.sources] + sorted(export.glob("rtl/*v"))
    run(
        *("verilator", "--cc", "--exe", "--build", "--no-timing", "--unroll-count", "2048"),
        *(
            "-Wno-fatal",
            "-Wno-lint",
            "-Wno-style",
            "-Wno-COMBDLY",
            "-MAKEFLAGS",
            "OPT_FAST=-O1 VM_PARALLEL_BUILDS=0",
        ),
        *("--top-module", "system", "system.v", *sources, HERE / "clock.cpp"),
        folder=folder,
    )
    # The core reads its memories from rom/, in the folder in which the simulator runs.
    (folder / "rom").unlink(missing_ok=True)
    (folder / "rom").symlink_to(export / "rom")
    printed = run(folder / "obj_dir/Vsystem", folder=folder).splitlines()
    report = "".join(chr(int(line[7:])) for line in printed if line.startswith("console"))
    (folder / "report.txt").write_text(report)
    print(report, end="")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
