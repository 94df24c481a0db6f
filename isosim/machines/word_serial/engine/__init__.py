"""Executes the word-serial coprocessor's loops, word by word."""
