"""Generates the field kernels of Seo et al. 2021 as Thumb-2 instructions."""
