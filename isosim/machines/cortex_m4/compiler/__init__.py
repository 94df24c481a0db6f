"""Generates the field kernels of Seo et al. 2021 in Thumb-2, and the program that calls them."""
