"""What the shared compiler does not do for the word-serial core."""
