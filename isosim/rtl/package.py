"""Writes the files of an export: Verilog, memories, test bench, scripts and README."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path

import jinja2

from isosim.errors import InputError
from isosim.models.image import Image
from isosim.models.jobs import ADDRESS, Job
from isosim.models.keccak import PARALLEL, KeccakUnit
from isosim.models.sequencer import KeyStep
from isosim.models.strategy_rom import StrategyRom, strategy_rom
from isosim.models.technologies import liberty_files
from isosim.models.technologies.devices import Device
from isosim.models.technologies.roms import rom_bank_bits
from isosim.models.words import bits_for, ceil_div
from isosim.rtl.bus.names import with_prefixes
from isosim.rtl.bus.package import Core, Driver, Sizes, bus_package
from isosim.rtl.bus.tables import job_words
from isosim.rtl.digest import verilog_digest
from isosim.rtl.flows.flow import flow_of
from isosim.rtl.gating import with_gating, without_gating
from isosim.rtl.host import BLOCK_WORDS, DIGEST_MODULUS, HOST_BITS, HostCommand, job_lines, stimulus
from isosim.rtl.names import check_top_name
from isosim.rtl.remarks import with_feature
from isosim.simulator.engine import Hashing, Transaction
from isosim.writing import write_whole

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
    """Those that this design uses. Each is in a file of its name, below the machine's folder or in
    the shared `verilog/parts`."""
    variables: Mapping[str, object]
    """What its templates need."""
    registers: int
    register_bits: int
    instruction_bits: int
    register_banks: int = 1
    """The RAMs that take the registers in turn. With several, each gets a file of its values."""
    ram_words: tuple[Sequence[int], int] | None = None
    """If a register is several words of its RAM: all the words at power-up, and their width."""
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
    """Whether an output may be any value below 2p, and not only one up to p."""
    stored_image: Image | None = None
    """What its ROMs hold in place of the image, if it keeps the program in a form of its own."""
    job: Job | None = None
    """What the host loads, if the core is loadable. All other fields then follow from its keys."""
    flush_cycles: int = 0
    """Once its registers and key are zero, a reset of so many cycles leaves nothing of its earlier
    data. A loadable core must give this. With 0, the wrapper erases it by running its tasks."""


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
    wrapper, image, job = f"{top}_axi_lite", hardware.stored_image or image, hardware.job
    check_top_name(top, device)
    keccak = keccak_unit.verilog if hardware.hashes else None
    hashes, modules = keccak is not None, _library_modules(hardware, device, keccak)
    for feature, is_built in (("loadable", job is not None), ("erasable", driver is not None)):
        modules = {path: with_feature(text, feature, is_built) for path, text in modules.items()}
    gating = with_gating if device.gates_clocks else without_gating
    modules = {path: gating(text) for path, text in modules.items()}
    if hardware.own_modules.keys() & {top, f"{top}_tb", wrapper, f"{top}_ip"}:
        raise InputError(f"top-level name {top!r} is taken by your own module; give another")
    modules |= {f"rtl/{name}.sv": text for name, text in hardware.own_modules.items()}
    joining = {}
    if not device.is_ready:  # With these, `make synth` makes one plain file of the library.
        joining["synth/liberty_files.py"] = Path(liberty_files.__file__).read_text("utf-8")
        joining["synth/leave_out.txt"] = "".join(f"{pattern}\n" for pattern in device.left_out)
    strategy, job_memories = strategy_rom(image), job.memories if job else ()
    memories = {} if job else _rom_files(hardware, image, strategy)
    for memory in job_memories:
        if memory.name == "strategy" and memory.format:
            strategy = StrategyRom(memory.format, (), memory.format, ())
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
        "jumps": job is not None or image.flag_register is not None,
        "job": job,
        "job_address": ADDRESS,
        "job_memories": {memory.name: (at, memory) for at, memory in enumerate(job_memories)},
        "register_count": hardware.registers,
        "flush_cycles": hardware.flush_cycles,
        "is_erasable": driver is not None and not hardware.flush_cycles,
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
    templates_of_core = {f"rtl/{top}.sv": "top.sv", SEQUENCER: "sequencer.sv"}
    templates = {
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
    core_texts = _rendered(templates_of_core, loaders, variables)
    generated = {path: gating(text) for path, text in core_texts.items()}
    if job:
        memories["job/job.hex"] = _hex(job_words(image, hardware.registers, job), HOST_BITS)
    if driver:
        check_top_name(wrapper, device, "the wrapper's name")
        core = Core(top, image, sizes, job, hardware.hashes, verilog_digest(modules | generated))
        bus = bus_package(driver, core, memories, transactions, hashings)
        variables |= {"workload": driver.workload, "bus": bus.variables}
        variables |= {"job_memories": bus.tables}
        templates |= bus.templates
        modules |= bus.texts
        loaders += bus.loaders
    generated |= _rendered(templates, loaders, variables)
    played = stimulus(transactions, hashings if hashes else (), loading=job_lines(job, image))
    written = {**modules, **memories, **generated, **joining, STIMULUS: played}
    return with_prefixes(written, top, driver.prefix) if driver else written


def has_keccak(paths: Iterable[str]) -> bool:
    """Whether the export with these files has a Keccak unit."""
    return any(re.fullmatch(r"rtl/isosim_(\w+_)?keccak\.sv", path) for path in paths)


def _library_modules(hardware: Hardware, device: Device, keccak: str | None) -> dict[str, str]:
    """The modules that come from no template, by their paths. `keccak` is that unit's file."""
    shared = Path(str(files(__package__) / "verilog"))
    folders = Path(str(files(hardware.package))).parent, shared / "parts"
    offered = {file.stem: file for folder in folders for file in folder.rglob("*.sv")}
    sources = sorted(shared.glob("*.sv"))
    sources += [shared / "gated/isosim_clock_gate.sv"] if device.gates_clocks else []
    sources += [shared / "loadable/isosim_job_memory.sv"] if hardware.job else []
    sources += (offered[name] for name in hardware.modules)
    modules = {f"rtl/{file.name}": file for file in sources}
    if keccak:
        modules[KECCAK] = shared / keccak
    else:
        del modules[KECCAK]
    return {path: file.read_text("utf-8") for path, file in modules.items()}


def _rendered(
    templates: Mapping[str, str],
    loaders: Sequence[jinja2.BaseLoader],
    variables: Mapping[str, object],
) -> dict[str, str]:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["cell"] = _table_cell
    return {
        path: environment.get_template(f"{name}.j2").render(variables)
        for path, name in templates.items()
    }


def _rom_files(hardware: Hardware, image: Image, strategy: StrategyRom) -> dict[str, str]:
    constants = [image.constants.get(register, 0) for register in range(hardware.registers)]
    roms = {
        "rom/program.hex": _hex(image.program, hardware.instruction_bits),
        "rom/strategy.hex": _hex(strategy.stored, strategy.stored_format.width),
        "rom/registers.hex": _hex(*hardware.ram_words or (constants, hardware.register_bits)),
    }
    if (banks := hardware.register_banks) > 1:
        padded = constants + [0] * (-len(constants) % banks)
        for bank in range(banks):
            roms[f"rom/registers.hex.{bank}"] = _hex(padded[bank::banks], hardware.register_bits)
    return roms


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
