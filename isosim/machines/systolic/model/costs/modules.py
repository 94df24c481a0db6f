"""What Yosys makes of this core's modules. `isosim characterise` measures the table again."""

from functools import partial

from isosim.models.technologies.module_costs import interpolate

module_cost = partial(interpolate, __package__)
