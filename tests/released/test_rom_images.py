"""The compiler gives the release's ROMs bit for bit, or a rewritten program that is no slower."""

import csv
import json
from pathlib import Path

import pytest

import isosim
from isosim.design.point import resolve
from tests.released.rom_images import image_digest

RECORDED = Path(__file__).parent / "cfabf64/rom-images.jsonl"
SAMPLES = [json.loads(line) for line in RECORDED.read_text("utf-8").splitlines()]
with (Path(__file__).parent / "cfabf64-cycles.csv").open(encoding="utf-8") as table:
    RELEASED_CYCLES = {row["digest"]: int(row["cycles"]) for row in csv.DictReader(table)}
"""By the release's digest, for the designs whose program has been rewritten since."""


def is_no_slower(keys, cycles):
    result = isosim.run(**keys)
    return result.verified and result.fits and result.cycles <= cycles


def has_changed(sample):
    """A core that leaves out an odd read port has the release's image for one port fewer."""
    image = resolve(sample["keys"]).build().image
    if image_digest(image) == sample.get("one_port_fewer" if image.settled_keys else "digest"):
        return False  # Two machines may have shared an image, of which only one is rewritten.
    cycles = RELEASED_CYCLES.get(sample["digest"])
    return cycles is None or not is_no_slower(sample["keys"], cycles)


def changed(samples):
    return list(filter(has_changed, samples))


def drawn_from(source):
    return [sample for sample in SAMPLES if sample["from"] == source]


def test_small_random_designs_have_the_released_images():
    assert changed(drawn_from("random")[:60]) == []


@pytest.mark.slow
@pytest.mark.parametrize("source", dict.fromkeys(sample["from"] for sample in SAMPLES))
def test_each_sampled_design_has_the_released_image(source):
    assert changed(drawn_from(source)) == []


def test_another_schedule_has_another_digest():
    sample = next(each for each in drawn_from("random") if each["keys"]["scheduler"] == "greedy")
    assert changed([sample | {"keys": sample["keys"] | {"scheduler": "list"}}])


def test_a_rewritten_program_is_held_to_the_released_cycles():
    sample = next(each for each in SAMPLES if each["keys"] == {"workload": "sqisign"})
    assert changed([sample]) == []
    assert changed([sample | {"keys": sample["keys"] | {"queue_depth": 2}}])
