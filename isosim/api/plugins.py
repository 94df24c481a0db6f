"""What a plug-in's author needs. Every worker imports it, so it stays light."""

from isosim.algorithms.curves.formula_set import FormulaSet as FormulaSet
from isosim.algorithms.curves.formula_set import IsogenyFormulas as IsogenyFormulas
from isosim.algorithms.curves.formula_set import RunFormulas as RunFormulas
from isosim.algorithms.element import Element as Element
from isosim.algorithms.element import Point as Point
from isosim.algorithms.inputs import parse_integer as parse_integer
from isosim.algorithms.inputs import refuse_unknown_inputs as refuse_unknown_inputs
from isosim.algorithms.program import Branch as Branch
from isosim.algorithms.program import Call as Call
from isosim.algorithms.program import Isogeny as Isogeny
from isosim.algorithms.program import Loop as Loop
from isosim.algorithms.program import Program as Program
from isosim.algorithms.program import Task as Task
from isosim.algorithms.program import Walk as Walk
from isosim.algorithms.program import routine as routine
from isosim.algorithms.state import Variable as Variable
from isosim.algorithms.state import choose as choose
from isosim.algorithms.workload import Workload as Workload
from isosim.compiler.placement import PlacedOperation as PlacedOperation
from isosim.compiler.target import Target as Target
from isosim.design.compiler_keys import CompilerKeys as CompilerKeys
from isosim.design.isogeny_keys import WalkKeys as WalkKeys
from isosim.design.keys import integer_key as integer_key
from isosim.design.machine import Build as Build
from isosim.design.offers import Offer as Offer
from isosim.design.registering import lookup as lookup
from isosim.design.registering import register as register
from isosim.design.workload import WorkloadKeys as WorkloadKeys
from isosim.errors import CheckError as CheckError
from isosim.errors import HazardError as HazardError
from isosim.errors import InfeasibleError as InfeasibleError
from isosim.errors import InputError as InputError
from isosim.errors import IsosimError as IsosimError
from isosim.machines.systolic.units.multiplier.copies.figures import (
    MultiplierFigures as MultiplierFigures,
)
from isosim.machines.systolic.units.own.description import UnitDescription as UnitDescription
from isosim.models.opcodes import Kind as Kind
from isosim.models.sequencer import SequencerTiming as SequencerTiming
from isosim.models.technologies.structure import Structure as Structure
from isosim.models.timing import Datapath as Datapath
from isosim.models.timing import Lanes as Lanes
from isosim.models.timing import Timing as Timing
from isosim.models.words import WordFormat as WordFormat
from isosim.simulator.activity import Busy as Busy
from isosim.simulator.reference import ReferenceEngine as ReferenceEngine
from isosim.strategies.traversal import unfold as unfold
