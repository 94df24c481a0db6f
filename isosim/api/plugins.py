"""What a plug-in's author needs. Every worker imports it, so it stays light."""

from isosim.algorithms.curves.formula_set import FormulaSet, IsogenyFormulas, RunFormulas
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Branch, Call, Isogeny, Loop, Program, Task, Walk, routine
from isosim.algorithms.state import Variable, choose
from isosim.algorithms.workload import Workload, parse_integer, refuse_unknown_inputs
from isosim.compiler.placement import PlacedOperation
from isosim.compiler.target import Target
from isosim.design.compiler_keys import CompilerKeys
from isosim.design.isogeny_keys import WalkKeys
from isosim.design.keys import integer_key
from isosim.design.machine import Build
from isosim.design.registering import lookup, register
from isosim.design.workload import WorkloadKeys
from isosim.errors import CheckError, HazardError, InfeasibleError, InputError, IsosimError
from isosim.machines.systolic.units.multiplier.copies.figures import MultiplierFigures
from isosim.models.opcodes import Kind
from isosim.models.sequencer import SequencerTiming
from isosim.models.technologies.structure import Structure
from isosim.models.timing import Datapath, Lanes, Timing
from isosim.models.words import WordFormat
from isosim.simulator.activity import Busy
from isosim.simulator.reference import ReferenceEngine
from isosim.strategies.traversal import unfold

__all__ = [
    "Branch",
    "Build",
    "Busy",
    "Call",
    "CheckError",
    "CompilerKeys",
    "Datapath",
    "Element",
    "FormulaSet",
    "HazardError",
    "InfeasibleError",
    "InputError",
    "Isogeny",
    "IsogenyFormulas",
    "IsosimError",
    "Kind",
    "Lanes",
    "Loop",
    "MultiplierFigures",
    "PlacedOperation",
    "Point",
    "Program",
    "ReferenceEngine",
    "RunFormulas",
    "SequencerTiming",
    "Structure",
    "Target",
    "Task",
    "Timing",
    "Variable",
    "Walk",
    "WalkKeys",
    "WordFormat",
    "Workload",
    "WorkloadKeys",
    "choose",
    "integer_key",
    "lookup",
    "parse_integer",
    "refuse_unknown_inputs",
    "register",
    "routine",
    "unfold",
]
