"""What `export --bus` adds to a core: an AXI4-Lite wrapper, a C driver, and a test of both."""
