"""The public API, which `isosim` offers under its own name. All other modules are internal."""
