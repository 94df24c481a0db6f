"""Our figures beside those of `jao2018`, with the tables that they come from."""
