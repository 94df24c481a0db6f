"""A front as a figure, and as a report for the browser."""
