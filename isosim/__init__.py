"""A cycle-accurate simulator and design-space explorer for isogeny and elliptic-curve hardware.

The functions mirror the commands. They are imported when first used, so that commands start fast.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isosim.api.commands import *  # noqa: F403
    from isosim.api.plugins import *  # noqa: F403

_PARTS = ("isosim.api.plugins", "isosim.api.commands")


def __dir__() -> list[str]:
    parts = map(importlib.import_module, _PARTS)
    return sorted(name for part in parts for name in vars(part) if not name.startswith("_"))


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if not name.startswith("_"):
        for part in map(importlib.import_module, _PARTS):
            if hasattr(part, name):
                return getattr(part, name)
    raise AttributeError(f"module 'isosim' has no attribute {name!r}")
