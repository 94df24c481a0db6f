"""Cycle-accurate simulation and exploration of isogeny and elliptic-curve hardware."""
