"""Our figures beside those of `massolino2020`, with the tables that they come from."""
