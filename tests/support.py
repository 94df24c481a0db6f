"""Small primes and outside answers that tests of several layers use."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TOY21 = {"e2": 8, "e3": 6, "f": 7}
TOY128 = {"e2": 62, "e3": 40, "f": 5}

# Answers of an independent implementation of affine Vélu formulas.
SIDH_VECTORS = json.loads((ROOT / "tests/data/sidh.json").read_bytes())


def sidh_cases(name):
    """(prime, inputs, outputs) for each case at one prime."""
    vectors = SIDH_VECTORS[name]
    prime = {part: vectors[part] for part in ("e2", "e3", "f")}
    for case in vectors["cases"]:
        inputs = {key: value for key, value in case.items() if key.endswith("_key")}
        yield prime, inputs, {key: value for key, value in case.items() if key.endswith("_j")}


def slow(*values):
    """A case for `make test-slow`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def long(*values):
    """A case for `make test-long`."""
    return pytest.param(*values, marks=pytest.mark.long)


def seeds(quick, in_ci, in_all):
    """The first seeds are for `make test`, the next for `test-slow`, the rest for `test-long`."""
    return [*range(quick), *map(slow, range(quick, in_ci)), *map(long, range(in_ci, in_all))]


def sets(**keys):
    """Design keys as `--set` options."""
    return [word for key, value in keys.items() for word in ("--set", f"{key}={json.dumps(value)}")]


GATED = {"device": "osu018", "clock_gating": True}
FOLDING = {"multiplier": "folding", "scheduler": "list", "registers": "auto"}
FOLDING_CORES = {
    "reduced": FOLDING | {"multiplier_interval": 3, "multiplier_depth": 2},
    "lazy": FOLDING | {"guard_bits": 1, "inversion_unit": True, "forwarding": True},
    "sums": FOLDING | {"guard_bits": 4, "sums_of_products": True, "adders": 2},
    "words": FOLDING | {"word": "fp2", "multiplier_interval": 2, "karatsuba_levels": 1},
    "paired": FOLDING | {"word": "fp2", "pipelines": 2, "adders": 2, "forwarding": True},
}
"""One design for each kind of arithmetic that the folding multiplier has."""
