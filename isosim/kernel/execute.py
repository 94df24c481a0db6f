"""The kernel's engine."""

from isosim.kernel._native import Core, Fault

__all__ = ["Core", "Fault"]
