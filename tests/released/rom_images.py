"""A digest of all that a design's ROMs and registers hold at power-up."""

import hashlib


def image_digest(image):
    contents = image.program, image.strategy, sorted(image.constants.items())
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]
