"""The built-in formula sets, one a module. M and S are a product and a square in GF(p²)."""
