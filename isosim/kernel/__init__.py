"""The Rust extension. `execute` and `schedule` share no hazard code."""
