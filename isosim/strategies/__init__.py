"""Isogeny strategies: each turns a chain of isogenies into calls that work on a queue."""
