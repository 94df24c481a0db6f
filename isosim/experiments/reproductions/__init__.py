"""Our figures beside the tables of a paper. Each paper has a folder, with those tables."""
