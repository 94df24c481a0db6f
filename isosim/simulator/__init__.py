"""Runs an image on a machine. It never sees the compiler or its tables."""
