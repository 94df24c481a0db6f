"""Refits the area and clock models."""
