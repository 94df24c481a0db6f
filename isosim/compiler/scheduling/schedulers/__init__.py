"""The built-in schedulers, one a module."""
