"""The kernel's schedulers."""

from isosim.kernel._native import Problem, allocate

__all__ = ["Problem", "allocate"]
