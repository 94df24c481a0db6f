"""Gives each operation of a routine its cycle."""
