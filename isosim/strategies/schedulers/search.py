"""Simulated annealing from the list schedule. The budget counts steps, so results repeat."""

from isosim.strategies.scheduling import Optimiser

schedule = Optimiser()
