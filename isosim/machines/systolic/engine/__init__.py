"""The engines of the systolic core."""
