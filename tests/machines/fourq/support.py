"""Outside answers for FourQ, and small programs for its core."""

import json

from isosim.algorithms.program import Call, Program, Routine, Task
from isosim.compiler.scheduling.schedule import SCHEDULERS
from isosim.machines.fourq.compiler.compiler import compile_program
from isosim.machines.fourq.keys import FourQBuild
from isosim.machines.fourq.model.machine import FourQMachine
from tests.support import ROOT

P = 2**127 - 1

# The public constants, and answers of an independent affine implementation.
VECTORS = json.loads((ROOT / "tests/data/fourq.json").read_bytes())
CASES = VECTORS["cases"]
ORDER = int(VECTORS["order"], 16)


def inputs_of(case):
    return {name: case[name] for name in ("scalar", "x", "y")}


def numbers(texts):
    return tuple(int(text, 16) for text in texts)


def program_of(body, inputs, outputs):
    return Program(P, (Task("task", (Call(Routine("body", body)),), inputs, outputs, 0),))


def build_of(program, scheduler="list", inversion="chain"):
    machine = FourQMachine()
    return FourQBuild(machine, compile_program(program, machine, SCHEDULERS[scheduler], inversion))
