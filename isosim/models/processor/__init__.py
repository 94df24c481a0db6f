"""What the Cortex-M4 and the word-serial coprocessor share: one field operation at a time."""
