"""The kernel's schedulers."""

from isosim.kernel._native import Problem

__all__ = ["Problem"]
