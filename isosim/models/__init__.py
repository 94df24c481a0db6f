"""What computes: units, machines, encodings, images, area, clock and devices."""
