"""The built-in isogeny strategies, one a module."""
