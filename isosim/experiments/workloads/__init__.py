"""The built-in workloads, one a module, with their keys."""
