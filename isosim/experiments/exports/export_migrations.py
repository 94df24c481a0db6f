"""Brings the record of an export that an earlier release wrote up to today's form."""

from isosim.models.technologies.area import FPGA_RESOURCES


def migrated(stored: object) -> object:
    """The record's JSON as today's isosim would have written it. A damaged one stays damaged."""
    if not isinstance(stored, dict) or not isinstance(stored.get("estimate"), list):
        return stored
    # 1714cc1 listed its estimate without names, and recorded no clock. It recorded no digests
    # either, so any of its files may be the user's edit.
    resources = dict(zip(FPGA_RESOURCES, stored["estimate"], strict=True))
    return {"resources": resources, "clock_mhz": None, "digests": {}} | stored


def lists_memories(files: list[str]) -> bool:
    """Of an export for standard cells. The scripts of cfabf64 measure its logic alone."""
    return "synth/roms.ys" in files
