"""Our figures beside those of `koziel2018`, with the tables that they come from."""
