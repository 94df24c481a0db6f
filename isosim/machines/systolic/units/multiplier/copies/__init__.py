"""Copies of a multiplier that the user describes."""
