"""The public API, which `isosim` offers under its own name. All other modules are internal.

Each name that a module here imports is public. `import x as x` tells type checkers so.
"""
