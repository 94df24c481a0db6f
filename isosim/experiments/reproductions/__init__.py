"""Ours beside the tables of a paper, one paper a module."""
