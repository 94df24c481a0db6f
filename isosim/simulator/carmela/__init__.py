"""The engines of Carmela."""
