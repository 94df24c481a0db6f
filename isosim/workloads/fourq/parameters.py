"""The public constants of FourQ: −x² + y² = 1 + d·x²·y² over GF(p²), with p = 2^127 − 1."""

import json
from collections.abc import Iterable
from importlib.resources import files

from isosim.algorithms.element import Pair

_DATA = json.loads((files(__package__) / "parameters.json").read_bytes())


def _integers(texts: Iterable[str]) -> tuple[int, ...]:
    return tuple(int(text, 16) for text in texts)


def _pair(texts: Iterable[str]) -> Pair:
    real, imaginary = _integers(texts)
    return real, imaginary


MODULUS = 2**127 - 1
COFACTOR = 392
ORDER = int(_DATA["order"], 16)
"""Of the subgroup in which the endomorphisms act as scalars."""

D = _pair(_DATA["d"])
GENERATOR = _pair(_DATA["generator_x"]), _pair(_DATA["generator_y"])

C_TAU, C_DUAL = _pair(_DATA["c_tau"]), _pair(_DATA["c_dual"])
C_PHI = tuple(map(_pair, _DATA["c_phi"]))
C_PSI = {int(index): _pair(texts) for index, texts in _DATA["c_psi"].items()}

BASIS = tuple(map(_integers, _DATA["basis"]))
"""Of the lattice of multi-scalars that multiply by zero."""
ELL = _integers(_DATA["ell"])
"""2^256 times the coordinates of (1, 0, 0, 0) in that basis."""
OFFSET = _integers(_DATA["offset"])
"""A lattice vector that makes every sub-scalar positive."""
