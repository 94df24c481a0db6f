"""The native and the SimPy engine of the word-serial core."""
