"""The files that a bus adds to an export, and what their templates need to know."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import jinja2

from isosim.errors import InputError
from isosim.models.image import Image, Port
from isosim.models.words import ceil_div, split
from isosim.rtl.bus.registers import ADDRESS_BITS, FLAGS, ORDERS, REGISTERS
from isosim.rtl.host import HOST_BITS, WORD_BYTES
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
    unerased_routines: Sequence[str]
    """Those that a branch skips in one of the runs of the order ERASE. The README names them."""


class Sizes(NamedTuple):
    """Those of the core behind the wrapper."""

    registers: int
    value_words: int
    key_words: int


class _Task(NamedTuple):
    """A task as the wrapper and the header list it."""

    first_step: int
    inputs: list[int]
    outputs: list[int]
    macros: dict[str, int]


class BusPackage(NamedTuple):
    """Each mapping of files is by their paths inside the export."""

    variables: dict[str, object]
    templates: dict[str, str]
    texts: dict[str, str]
    loaders: list[jinja2.BaseLoader]


def bus_package(
    driver: Driver,
    wrapper: str,
    image: Image,
    sizes: Sizes,
    transactions: Sequence[Transaction],
    hashings: Sequence[Hashing],
) -> BusPackage:
    """`wrapper` is the name of its module. The test replays `transactions` and `hashings`."""
    number_bytes = ceil_div(driver.modulus.bit_length(), 8)
    tasks = _tasks(image, number_bytes)
    streams = [stream for task in tasks for stream in (task.inputs, task.outputs)]
    spare_bits = sizes.value_words * HOST_BITS - driver.modulus.bit_length()
    templates = {
        "rtl/isosim_guard.sv": "guard.sv",
        "rtl/isosim_eraser.sv": "eraser.sv",
        f"rtl/{wrapper}.sv": "wrapper.sv",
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
        key_bytes = sizes.key_words * WORD_BYTES
        records = [
            *(_task_record(done, image, driver.modulus, key_bytes) for done in transactions),
            *map(_hash_record, hashings),
        ]
    port = files(__package__) / "verilog/isosim_axi_lite.sv"
    texts = {
        f"rtl/{port.name}": port.read_text(encoding="utf-8"),
        "tb/answers.txt": "\n".join(map(_record_text, records)),
    }
    identity = repr((driver.modulus, sizes, tasks)).encode()
    variables = {
        "wrapper": wrapper,
        "sources": [path for path in (*texts, *templates) if path.endswith(".sv")],
        "c_sources": [path for path in templates if path.endswith(".c")],
        "has_api": driver.templates is not None,
        "unerased_routines": driver.unerased_routines,
        "address_bits": ADDRESS_BITS,
        "registers": REGISTERS,
        "flags": FLAGS,
        "orders": ORDERS,
        "core_id": int.from_bytes(hashlib.sha256(identity).digest()[:WORD_BYTES]),
        "tasks": tasks,
        "entries": [register for stream in streams for register in stream],
        "bounds": [0, *accumulate(map(len, streams))],
        "core_registers": sizes.registers,
        "constant_mask": sum(1 << register for register in image.constants),
        "number_bytes": number_bytes,
        "spare_bits": spare_bits,
        "highest_multiple": split(driver.modulus << spare_bits, sizes.value_words, HOST_BITS),
        "patience": _PATIENCE * (sizes.registers + sum(done.run.cycles for done in transactions)),
    }
    return BusPackage(variables, templates, texts, loaders)


def _check_templates(folder: Path) -> None:
    if missing := [name for name in _API_TEMPLATES if not (folder / name).is_file()]:
        raise InputError(f"workload: its driver's folder {folder} lacks {', '.join(missing)}")


def _tasks(image: Image, number_bytes: int) -> list[_Task]:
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
        tasks.append(_Task(port.first_step, port.input_registers, port.output_registers, macros))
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
    done: Transaction, image: Image, modulus: int, key_bytes: int
) -> Mapping[str, object]:
    def encoded(values: Mapping[int, int], registers: list[int]) -> bytes:
        size = ceil_div(modulus.bit_length(), 8)
        return b"".join(int(values[at] % modulus).to_bytes(size, "little") for at in registers)

    return {
        "task": list(image.tasks).index(done.task),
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
