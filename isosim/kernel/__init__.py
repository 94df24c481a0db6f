"""The Rust extension. `execute`, `plain` and `schedule` share only the way to Python."""
