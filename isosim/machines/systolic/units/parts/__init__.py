"""What several units are built from: long additions, and products cut into tiles."""
