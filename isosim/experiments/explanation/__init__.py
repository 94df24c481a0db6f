"""Where a design's cycles go, and why."""
