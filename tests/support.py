"""Small primes and outside answers that tests of several layers use."""

import json
from pathlib import Path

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


def sets(**keys):
    """Design keys as `--set` options."""
    return [word for key, value in keys.items() for word in ("--set", f"{key}={json.dumps(value)}")]
