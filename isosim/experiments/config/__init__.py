"""Reads configs: their YAML, their settings and the space of designs that they span."""
