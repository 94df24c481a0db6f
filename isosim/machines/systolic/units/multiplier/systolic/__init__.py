"""The systolic arrays of Koziel et al. 2018."""
