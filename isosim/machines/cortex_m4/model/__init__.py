"""The Arm Cortex-M4: the Thumb-2 instructions of the field kernels, and the calls of those."""
