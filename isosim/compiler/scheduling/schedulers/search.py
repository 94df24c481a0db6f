"""A local search from the list schedule. The budget counts steps, so results repeat."""

from isosim.compiler.scheduling.schedule import Optimiser

schedule = Optimiser()
