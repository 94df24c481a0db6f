"""Named sets of defaults. A paper's is in its machine's folder, and the others are here."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from isosim.registry import Registry

Preset: TypeAlias = Callable[[str | None], Mapping[str, object]]
"""From the user's machine, if any, to defaults: `machine`, `workload` and `device` among them."""

PRESETS = Registry[Preset]("preset", ["machines/*/presets/*.py", "design/presets/*.py"], "defaults")
