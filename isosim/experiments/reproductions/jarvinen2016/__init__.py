"""Our figures beside those of `jarvinen2016`, with the tables that they come from."""
