"""The built-in presets, one a module."""
