"""The wrapper's tables, and the words by which a host loads them and a job through the bus."""

from collections.abc import Mapping
from itertools import accumulate

from isosim.errors import InfeasibleError
from isosim.models.image import Image
from isosim.models.jobs import ADDRESS, Job, JobMemory, Run
from isosim.models.words import WordFormat, bits_for, ceil_div, split
from isosim.rtl.host import HOST_BITS

MOST_TASKS, MOST_ENTRIES = 16, 256
"""Of a job. An entry is one register of a task's inputs or outputs."""

FIRST_TABLE, TO_STORE, TO_SHIFT = 11, 14, 15
"""The numbers of the wrapper's memories in a job's addresses, above those of the core's. The last
two pass a word on with a command, which is how the constants reach their registers."""


def tables(image: Image, registers: int, job: Job | None) -> tuple[JobMemory, ...]:
    """Those that `isosim_guard` and `isosim_eraser` read. For a job, no size depends on it."""
    ports = list(image.tasks.values())
    streams = [stream for port in ports for stream in (port.input_registers, port.output_registers)]
    entries = [register for stream in streams for register in stream] or [0]
    if job and (len(ports) > MOST_TASKS or len(entries) > MOST_ENTRIES):
        raise InfeasibleError(
            f"workload: it has {len(ports)} tasks, with {len(entries)} numbers as their inputs and "
            f"outputs, and a loadable core's wrapper takes {MOST_TASKS} with {MOST_ENTRIES}"
        )
    task_depth, entry_depth = (MOST_TASKS, MOST_ENTRIES) if job else (len(ports), len(entries))
    bits, bounds = bits_for(entry_depth), [0, *accumulate(map(len, streams))]
    row = WordFormat.of(first_step=16, inputs=bits, outputs=bits, end=bits)
    rows = [
        row.pack(first_step=port.first_step, inputs=inputs, outputs=outputs, end=end)
        for port, inputs, outputs, end in zip(
            ports, bounds[:-1:2], bounds[1::2], bounds[2::2], strict=True
        )
    ]
    is_constant = [int(register in _constants(image, job)) for register in range(registers)]
    return (
        JobMemory("task_table", row.width, task_depth, rows, row),
        JobMemory("entry_table", bits_for(registers - 1), entry_depth, entries),
        JobMemory("constant_table", 1, registers, is_constant),
    )


def job_words(image: Image, registers: int, job: Job) -> list[int]:
    """For each run: what the host writes to `JOB_AT`, a count, and so many words for `JOB_WORD`."""
    runs = job.runs()
    for number, table in enumerate(tables(image, registers, job), FIRST_TABLE):
        runs += table.runs(number)
    value_words = ceil_div(job.register_bits, HOST_BITS)
    for register, value in _constants(image, job).items():
        runs.append(Run(ADDRESS.pack(memory=TO_SHIFT), split(value, value_words, HOST_BITS)))
        runs.append(Run(ADDRESS.pack(memory=TO_STORE), [register]))
    return [word for address, words in runs for word in (address, len(words), *words)]


def _constants(image: Image, job: Job | None) -> Mapping[int, int]:
    return {**image.constants, **job.constants} if job else image.constants
