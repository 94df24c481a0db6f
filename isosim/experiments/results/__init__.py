"""A sweep's store, its fronts and their tables, and the published results beside them."""
