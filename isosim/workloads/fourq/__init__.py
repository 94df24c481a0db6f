"""Scalar multiplication on FourQ, as Järvinen et al. 2016 arrange it."""
