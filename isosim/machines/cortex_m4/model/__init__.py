"""The Arm Cortex-M4: the Thumb-2 instructions that the field kernels use."""
