"""Finds the front for a job and a device, among the designs that the machines offer."""
