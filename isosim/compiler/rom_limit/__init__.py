"""Makes a program smaller, until it fits a limit on its ROM."""
