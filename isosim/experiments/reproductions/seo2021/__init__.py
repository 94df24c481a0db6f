"""Our figures beside those of `seo2021`, with the tables that they come from."""
