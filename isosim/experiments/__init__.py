"""Configs, evaluating a point, sweeps, fronts, exports and reproductions."""
