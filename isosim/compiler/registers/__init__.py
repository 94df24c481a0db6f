"""Gives every variable, constant and intermediate value its register."""
