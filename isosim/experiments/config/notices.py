"""Warnings for the user. Python shows them as usual, and the command line as plain lines."""

import inspect
import traceback
import warnings


def warn(message: str) -> None:
    """Issues a `UserWarning` from the line that called isosim.

    Python shows a warning once for each line that it comes from. If that were a line of ours, only
    the first of a user's calls would be warned.
    """
    frames = traceback.walk_stack(inspect.currentframe())
    modules = (frame.f_globals.get("__name__", "") for frame, _ in frames)
    outside = (level for level, name in enumerate(modules, 1) if name.split(".")[0] != "isosim")
    warnings.warn(message, UserWarning, stacklevel=next(outside, 1))
