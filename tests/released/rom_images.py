"""A digest of all that a design's ROMs and registers hold at power-up."""

import hashlib

from isosim.design.point import resolve


def image_digest(keys):
    image = resolve(keys).build().image
    contents = image.program, image.strategy, sorted(image.constants.items())
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]
