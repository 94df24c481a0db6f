"""Simulates a space of designs, here or on a cluster."""
