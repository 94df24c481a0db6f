"""A cycle-accurate simulator and design-space explorer for isogeny and elliptic-curve hardware.

The functions mirror the commands. Each is imported when first used, so that commands start fast.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isosim.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    if not name.startswith("_") or name == "__all__":
        api = importlib.import_module("isosim.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'isosim' has no attribute {name!r}")
