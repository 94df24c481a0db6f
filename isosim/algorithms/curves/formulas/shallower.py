"""The `shallow` set for a multiplier whose latency is many times its interval.

A step of its three-point ladder has two rounds of products, not three, for twice the products.
"""

from dataclasses import replace

from isosim.algorithms.curves.formulas import shallow
from isosim.algorithms.curves.ladders import two_round_ladder

FORMULAS = replace(shallow.FORMULAS, three_point_ladder=two_round_ladder)
