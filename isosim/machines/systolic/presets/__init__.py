"""This machine's presets, one a module."""
