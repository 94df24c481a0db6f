"""Named sets of defaults. A paper's is in its machine's folder, and the others are here."""

from collections.abc import Mapping
from typing import Protocol

from isosim.registry import Registry


class Preset(Protocol):
    """What the key `preset` chooses. The user's own keys go over what it gives."""

    def __call__(self, machine: str | None, /) -> Mapping[str, object]:
        """Defaults, `machine`, `workload` and `device` among them, given the user's machine."""


PRESETS = Registry[Preset]("preset", ["machines/*/presets/*.py", "design/presets/*.py"], "defaults")
