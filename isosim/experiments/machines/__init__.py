"""The built-in machines, one a module: their keys, and how the layers below serve them."""
