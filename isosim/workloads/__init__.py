"""The built-in protocols. Each is one folder, and none imports another."""
