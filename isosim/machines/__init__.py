"""The built-in architectures. Each is one folder, and none imports another."""
