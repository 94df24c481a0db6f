"""The files that a bus adds to an export, and what their templates need to know."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import jinja2

from isosim.errors import InputError
from isosim.models.image import Image, Port
from isosim.models.jobs import Job, JobMemory
from isosim.models.words import ceil_div, split
from isosim.rtl.bus.registers import ADDRESS_BITS, FLAGS, ORDERS, REGISTERS
from isosim.rtl.bus.tables import FIRST_TABLE, MOST_TASKS, TO_SHIFT, TO_STORE, job_words, tables
from isosim.rtl.host import HOST_BITS, WORD_BYTES
from isosim.rtl.names import DEFAULT_TOP
from isosim.simulator.engine import Hashing, Transaction

BUSES = ("axi-lite",)
_API_TEMPLATES = "api.h.j2", "api.c.j2", "api_test.c.j2"
_PATIENCE = 64
"""The driver's test waits this many times as long as the export's own tasks took."""


@dataclass(frozen=True)
class Driver:
    """What the C code and its README must know of the workload."""

    modulus: int
    workload: object
    """What the workload's own templates call `workload`."""
    templates: Path | None
    """The folder of those templates, if it has C calls of its own."""
    known_answer: Mapping[str, object]
    """The inputs, the outputs and each phase's cycles in one run, for the test of those calls."""
    prefix: str | None = None
    """What its names start with, in place of the top level's name."""


class Sizes(NamedTuple):
    """Those of the core behind the wrapper."""

    registers: int
    value_words: int
    key_words: int


class Core(NamedTuple):
    """The core behind the wrapper."""

    top: str
    image: Image
    sizes: Sizes
    job: Job | None
    offers_hashing: bool
    """Whether the driver does, be it on the core's unit or on the host."""
    digest: str
    """Of its Verilog."""


class _Task(NamedTuple):
    """A task as the driver lists it."""

    first_step: int
    modulus: int
    inputs: int
    outputs: int
    macros: dict[str, int]


class BusPackage(NamedTuple):
    """Each mapping of files is by their paths inside the export."""

    variables: dict[str, object]
    tables: dict[str, tuple[int, JobMemory]]
    """The wrapper's, each by its name and with its number in a job's addresses."""
    templates: dict[str, str]
    texts: dict[str, str]
    loaders: list[jinja2.BaseLoader]


def bus_package(
    driver: Driver,
    core: Core,
    memories: Mapping[str, str],
    transactions: Sequence[Transaction],
    hashings: Sequence[Hashing],
) -> BusPackage:
    """`memories` are the core's files. The test replays `transactions` and `hashings`."""
    top, image, sizes, job = core.top, core.image, core.sizes, core.job
    wrapper, plain_top, ports = f"{top}_axi_lite", f"{top}_ip", image.tasks.values()
    moduli = dict.fromkeys(port.modulus or driver.modulus for port in ports)
    number_bytes = ceil_div(max(moduli).bit_length(), 8)
    number_words = ceil_div(max(moduli).bit_length() + 1, HOST_BITS)
    # A loadable core's key is as long as the longest job's, so the driver pads it.
    own_key_words = ceil_div(max(1, *(port.key_bits for port in ports)), HOST_BITS)
    key_bytes = WORD_BYTES * min(sizes.key_words, own_key_words if job else sizes.key_words)
    tasks = _tasks(image, driver.modulus, number_bytes)
    templates = {
        "rtl/isosim_guard.sv": "guard.sv",
        "rtl/isosim_eraser.sv": "eraser.sv",
        f"rtl/{wrapper}.sv": "wrapper.sv",
        f"rtl/{plain_top}.v": "plain_top.v",
        **{f"driver/{name}": name for name in ("isosim_core.h", "isosim_core.c")},
        **{f"tb/{name}": name for name in ("bus_model.cpp", "driver_test.h", "driver_test.c")},
        "tb/api_test.c": "api_test.c",
    }
    loaders: list[jinja2.BaseLoader] = [jinja2.PackageLoader(__package__)]
    if driver.templates:
        _check_templates(driver.templates)
        # It comes first, so that its test takes the place of the general one.
        loaders.insert(0, jinja2.FileSystemLoader(driver.templates))
        templates |= {f"driver/{name}": name for name in ("api.h", "api.c")}
        records = [driver.known_answer]
    else:
        by_name = dict(zip(image.tasks, tasks, strict=True))
        records = [
            *(_task_record(done, by_name, number_bytes, key_bytes) for done in transactions),
            *map(_hash_record, hashings),
        ]
    # A system looks for all its cores' memories in one folder, so the wrapper has its own copies.
    rom_path = "rom/" if top == DEFAULT_TOP else f"rom/{top}_"
    roms = {rom_path + path[4:]: text for path, text in memories.items() if path[:4] == "rom/"}
    port = files(__package__) / "verilog/isosim_axi_lite.sv"
    texts = {
        f"rtl/{port.name}": port.read_text(encoding="utf-8"),
        "tb/answers.txt": "\n".join(map(_record_text, records)),
        **roms,
    }
    own_tables = tables(image, sizes.registers, job)
    words = job_words(image, sizes.registers, job) if job else []
    task_id = _id(list(moduli), sizes, tasks, own_tables, words)
    variables = {
        "wrapper": wrapper,
        "plain_top": plain_top,
        "sources": [path for path in (*texts, *templates) if path.endswith(".sv")],
        "c_sources": [path for path in templates if path.endswith(".c")],
        "rom_path": rom_path,
        "memories": list(roms),
        "has_api": driver.templates is not None,
        "offers_hashing": core.offers_hashing,
        "address_bits": ADDRESS_BITS,
        "registers": REGISTERS,
        "flags": FLAGS,
        "orders": ORDERS,
        "core_id": _id(core.digest) if job else task_id,
        "task_id": task_id - task_id % MOST_TASKS + len(tasks) - 1 if job else task_id,
        "tasks": tasks,
        "tables": own_tables,
        "to_shift": TO_SHIFT,
        "to_store": TO_STORE,
        "job_words": words,
        "number_bytes": number_bytes,
        "number_words": number_words,
        "key_bytes": key_bytes,
        "moduli": {modulus: _multiples(modulus, number_bytes, number_words) for modulus in moduli},
        "patience": _PATIENCE * (sizes.registers + sum(done.run.cycles for done in transactions)),
    }
    numbered = {table.name: (at, table) for at, table in enumerate(own_tables, FIRST_TABLE)}
    return BusPackage(variables, numbered, templates, texts, loaders)


def _id(*described: object) -> int:
    return int.from_bytes(hashlib.sha256(repr(described).encode()).digest()[:WORD_BYTES])


def _multiples(modulus: int, number_bytes: int, number_words: int) -> list[list[int]]:
    """What a long division of any number by the modulus subtracts, each as its words."""
    shifts = range(8 * number_bytes - modulus.bit_length(), -1, -1)
    return [split(modulus << shift, number_words, HOST_BITS) for shift in shifts]


def _check_templates(folder: Path) -> None:
    if missing := [name for name in _API_TEMPLATES if not (folder / name).is_file()]:
        raise InputError(f"workload: its driver's folder {folder} lacks {', '.join(missing)}")


def _tasks(image: Image, modulus: int, number_bytes: int) -> list[_Task]:
    tasks, taken = [], set[str]()
    for number, (name, port) in enumerate(image.tasks.items()):
        macros = {}
        for words, value in _task_figures(port, number, number_bytes):
            macro = re.sub(r"[^A-Za-z0-9]", "_", f"ISOSIM_TASK_{name}{words}").upper()
            if macro in taken:
                raise InputError(
                    f"workload: two of its tasks or variables would be {macro} in C; rename one"
                )
            taken.add(macro)
            macros[macro] = value
        counts = len(port.input_registers), len(port.output_registers)
        tasks.append(_Task(port.first_step, port.modulus or modulus, *counts, macros))
    return tasks


def _task_figures(port: Port, number: int, number_bytes: int) -> Iterable[tuple[str, int]]:
    """What the header says of a task, each under the ending of its macro."""
    yield "", number
    for side, variables in (("in", port.inputs), ("out", port.outputs)):
        offset = 0
        for name, parts in variables.items():
            yield f"_{side}_{name}", offset
            offset += len(parts) * number_bytes
        yield f"_{side}put_bytes", offset
    first_bit = 0
    for name, bits in port.scalars.items():
        yield f"_key_{name}", first_bit
        first_bit += bits


def _task_record(
    done: Transaction, tasks: Mapping[str, _Task], size: int, key_bytes: int
) -> Mapping[str, object]:
    def encoded(values: Mapping[int, int], registers: list[int]) -> bytes:
        modulus = tasks[done.task].modulus
        return b"".join(int(values[at] % modulus).to_bytes(size, "little") for at in registers)

    return {
        "task": list(tasks).index(done.task),
        "inputs": encoded(done.written, done.port.input_registers),
        "key": int(done.key % (1 << 8 * key_bytes)).to_bytes(key_bytes, "little"),
        "outputs": encoded(done.read, done.port.output_registers),
        "cycles": done.run.cycles,
    }


def _hash_record(hashing: Hashing) -> Mapping[str, object]:
    return {"message": hashing.message, "digest": hashing.digest, "cycles": hashing.busy_cycles}


def _record_text(record: Mapping[str, object]) -> str:
    """As in NIST's files: bytes in hexadecimal, and integers in decimal."""

    def text(value: object) -> str:
        if isinstance(value, tuple):
            return ",".join(map(text, value))
        return value.hex() if isinstance(value, bytes) else f"{value:d}"

    return "".join(f"{name} = {text(value)}\n" for name, value in record.items())
