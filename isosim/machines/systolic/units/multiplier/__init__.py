"""The multipliers of a core. Each built-in kind is a folder with a `kind.py`."""
