"""The compiler gives the ROMs that the release gave, bit for bit."""

import json
from pathlib import Path

import pytest

from isosim.design.point import resolve
from tests.released.rom_images import image_digest

RECORDED = Path(__file__).parent / "cfabf64/rom-images.jsonl"
SAMPLES = [json.loads(line) for line in RECORDED.read_text("utf-8").splitlines()]


def has_changed(sample):
    """A core that leaves out an odd read port has the release's image for one port fewer."""
    image = resolve(sample["keys"]).build().image
    return image_digest(image) != sample["one_port_fewer" if image.settled_keys else "digest"]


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
