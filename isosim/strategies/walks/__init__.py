"""Turns a chain of isogenies into calls: its strategy, its queue and their overlap."""
