"""Writes the files of an export: Verilog, memories, test bench, scripts and README."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import jinja2

from isosim.errors import InputError
from isosim.models.image import Image
from isosim.models.keccak import PARALLEL, KeccakUnit
from isosim.models.sequencer import KeyStep
from isosim.models.strategy_rom import strategy_rom
from isosim.models.technologies import liberty_files
from isosim.models.technologies.devices import Device
from isosim.models.technologies.roms import rom_bank_bits
from isosim.models.words import bits_for, ceil_div
from isosim.rtl.bus.package import Driver, Sizes, bus_package
from isosim.rtl.flows.flow import flow_of
from isosim.rtl.gating import with_gating, without_gating
from isosim.rtl.host import BLOCK_WORDS, DIGEST_MODULUS, HOST_BITS, HostCommand, stimulus
from isosim.rtl.names import check_top_name
from isosim.simulator.engine import Hashing, Transaction
from isosim.writing import write_whole

DEFAULT_TOP = "isogeny_core"
STIMULUS = "tb/stimulus.txt"
SEQUENCER = "rtl/isosim_sequencer.sv"
KECCAK = "rtl/isosim_keccak.sv"


@dataclass(frozen=True)
class Hardware:
    """One machine's part of an export."""

    package: str
    """The machine's `rtl` package, which holds `templates/` with `top.sv.j2` and `probes.svh.j2`.

    The probes are statements that the test bench runs in each cycle of a task. They call its
    task `record_write(register, value)` for each write of that cycle, in the engine's order.
    """
    modules: tuple[str, ...]
    """Those that this design uses. Each is in a file of its name, below the machine's folder."""
    variables: Mapping[str, object]
    """What its templates need."""
    registers: int
    register_bits: int
    """The C driver takes the highest bit of an output's highest word for its sign."""
    instruction_bits: int
    register_banks: int = 1
    """The RAMs that take the registers in turn. With several, each gets a file of its values."""
    parts: tuple[str, ...] = ()
    """Further packages, whose templates its own include as PACKAGE/FILE."""
    own_modules: Mapping[str, str] = field(default_factory=dict)
    """The text of the user's own Verilog, by the name of the module that the core uses."""
    hashes: bool = False
    """Whether it has the Keccak unit. Its top level then includes the shared `hashing.sv.j2`."""
    checks: str | None = None
    """A template that gives the test bench a task `check_units`, to run first."""
    key_bits: int | None = None
    """The width of the host's key, if the hardware itself recodes it into the tasks' digits."""
    digit_bits: int = 1
    """The bits of the key that the shared sequencer gives each call."""
    has_wide_outputs: bool = False
    """Whether an output may be any value below 2p. Its highest bit is then no sign."""
    stored_image: Image | None = None
    """What its ROMs hold in place of the image, if it keeps the program in a form of its own."""


def package_files(
    hardware: Hardware,
    image: Image,
    transactions: Sequence[Transaction],
    hashings: Sequence[Hashing] = (),
    *,
    top: str,
    clock_mhz: float | None,
    device: Device,
    notes: Sequence[str],
    driver: Driver | None = None,
    keccak_unit: KeccakUnit = PARALLEL,
) -> dict[str, str]:
    """Each file's text, by its path inside the export. With a `driver`, it also gets a bus."""
    wrapper, image = f"{top}_axi_lite", hardware.stored_image or image
    check_top_name(top, device)
    shared_folder = Path(str(files(__package__) / "verilog"))
    shared = sorted(shared_folder.glob("*.sv"))
    shared += [shared_folder / "gated/isosim_clock_gate.sv"] if device.gates_clocks else []
    machine_folder = Path(str(files(hardware.package))).parent
    offered = {file.stem: file for file in machine_folder.rglob("*.sv")}
    own = (offered[name] for name in hardware.modules)
    modules = {f"rtl/{file.name}": file.read_text(encoding="utf-8") for file in (*shared, *own)}
    hashes = hardware.hashes and keccak_unit.verilog is not None
    if hashes:
        modules[KECCAK] = (shared_folder / str(keccak_unit.verilog)).read_text(encoding="utf-8")
    else:
        del modules[KECCAK]
    gating = with_gating if device.gates_clocks else without_gating
    modules = {path: gating(text) for path, text in modules.items()}
    if hardware.own_modules.keys() & {top, f"{top}_tb", wrapper}:
        raise InputError(f"top-level name {top!r} is taken by your own module; give another")
    modules |= {f"rtl/{name}.sv": text for name, text in hardware.own_modules.items()}
    joining = {}
    if not device.is_ready:  # With these, `make synth` makes one plain file of the library.
        joining["synth/liberty_files.py"] = Path(liberty_files.__file__).read_text("utf-8")
        joining["synth/leave_out.txt"] = "".join(f"{pattern}\n" for pattern in device.left_out)
    constants = [image.constants.get(register, 0) for register in range(hardware.registers)]
    strategy = strategy_rom(image)
    memories = {
        "rom/program.hex": _hex(image.program, hardware.instruction_bits),
        "rom/strategy.hex": _hex(strategy.stored, strategy.stored_format.width),
        "rom/registers.hex": _hex(constants, hardware.register_bits),
    }
    if (banks := hardware.register_banks) > 1:
        padded = constants + [0] * (-len(constants) % banks)
        for bank in range(banks):
            memories[f"rom/registers.hex.{bank}"] = _hex(
                padded[bank::banks], hardware.register_bits
            )
    # Verilog has no vector of no bits, so a workload without a key gets one that nothing reads.
    key_bits = hardware.key_bits or max(1, *(port.key_bits for port in image.tasks.values()))
    sizes = Sizes(
        hardware.registers,
        value_words=ceil_div(hardware.register_bits, HOST_BITS),
        key_words=ceil_div(key_bits, HOST_BITS),
    )
    variables = {
        **hardware.variables,
        "top": top,
        "own_modules": hardware.own_modules,
        "checks": hardware.checks,
        "hashes": hashes,
        "has_wide_outputs": hardware.has_wide_outputs,
        "block_words": BLOCK_WORDS,
        "permutation_cycles": keccak_unit.permutation_cycles,
        "image": image,
        "instruction_bits": hardware.instruction_bits,
        "jumps": image.flag_register is not None,
        "bank_bits": rom_bank_bits(device.technology),
        "strategy": strategy,
        "sources": [SEQUENCER, *modules, f"rtl/{top}.sv"],
        "digit_bits": hardware.digit_bits,
        "memories": list(memories),
        "host_bits": HOST_BITS,
        "digest_modulus": DIGEST_MODULUS,
        "key_bits": key_bits,
        "key_words": sizes.key_words,
        "value_words": sizes.value_words,
        "bus": None,
        "task_cycles": {transaction.task: transaction.run.cycles for transaction in transactions},
        "clock_mhz": clock_mhz,
        "device": device,
        "part": device.part,
        "notes": notes,
        "HostCommand": HostCommand,
        "KeyStep": KeyStep,
        "bits_for": bits_for,
    }
    templates = {
        f"rtl/{top}.sv": "top.sv",
        SEQUENCER: "sequencer.sv",
        f"tb/{top}_tb.sv": "testbench.sv",
        f"{top}.core": "fusesoc.core",
        "Makefile": "Makefile",
        "README.md": "README.md",
        **flow_of(device).scripts,
        **(flow_of(device).gating_scripts if device.gates_clocks else {}),
    }
    loaders: list[jinja2.BaseLoader] = [*map(jinja2.PackageLoader, (hardware.package, __package__))]
    parts = {package: jinja2.PackageLoader(package, "") for package in hardware.parts}
    loaders.append(jinja2.PrefixLoader(parts))
    if driver:
        check_top_name(wrapper, device, "the wrapper's name")
        bus = bus_package(driver, wrapper, image, sizes, transactions, hashings)
        variables |= {"bus": bus.variables, "workload": driver.workload}
        templates |= bus.templates
        modules |= bus.texts
        loaders += bus.loaders
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["cell"] = _table_cell
    generated = {
        path: environment.get_template(f"{name}.j2").render(variables)
        for path, name in templates.items()
    }
    generated |= {path: gating(text) for path, text in generated.items() if path.startswith("rtl/")}
    played = stimulus(transactions, hashings if hashes else ())
    return {**modules, **memories, **generated, **joining, STIMULUS: played}


def image_files(image: Image) -> dict[str, str]:
    """The ROMs alone, for a machine without Verilog."""
    return {
        "rom/program.hex": _hex(image.program, bits_for(max(image.program))),
        "rom/strategy.hex": _hex(image.strategy, image.step_format.width),
        "rom/constants.txt": "".join(f"{at} {value:#x}\n" for at, value in image.constants.items()),
    }


def write_files(directory: Path, contents: Mapping[str, str]) -> None:
    """Writes each text under its path, and makes the folders that it needs."""
    for path, text in contents.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        write_whole(directory / path, text)


def _hex(words: Sequence[int], width: int) -> str:
    digits = ceil_div(width, 4)
    return "".join(f"{word:0{digits}x}\n" for word in words)


def _table_cell(name: str) -> str:
    """A user's name, on one line and with no bar that would end its cell of a Markdown table."""
    return " ".join(name.split()).replace("|", "\\|")
