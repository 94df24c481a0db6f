"""What a plug-in's author needs. Every worker imports it, so it stays light."""

from isosim.algorithms.curves.formula_set import FormulaSet, IsogenyFormulas, RunFormulas
from isosim.algorithms.element import Element, Point
from isosim.algorithms.program import Call, Program, Task, routine
from isosim.algorithms.state import Variable, choose
from isosim.algorithms.workload import Workload, parse_integer
from isosim.design.keys import integer_key
from isosim.design.registering import lookup, register
from isosim.design.workload import WorkloadKeys
from isosim.errors import CheckError, InfeasibleError, InputError, IsosimError
from isosim.machines.systolic.model.multiplier import MultiplierFigures
from isosim.strategies.walks.traversal import unfold

__all__ = [
    "Call",
    "CheckError",
    "Element",
    "FormulaSet",
    "InfeasibleError",
    "InputError",
    "IsogenyFormulas",
    "IsosimError",
    "MultiplierFigures",
    "Point",
    "Program",
    "RunFormulas",
    "Task",
    "Variable",
    "Workload",
    "WorkloadKeys",
    "choose",
    "integer_key",
    "lookup",
    "parse_integer",
    "register",
    "routine",
    "unfold",
]
